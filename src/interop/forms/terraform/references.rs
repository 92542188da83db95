//! What a name stands for: a variable, a local, a resource or a module's output. Each is worked out
//! when it is first needed, so the order of blocks and files does not matter.

use std::rc::Rc;

use hcl_edit::expr::Expression;
use hcl_edit::structure::Body;

use super::module::{Module, Modules, Written};
use super::value::{Fault, Outcome, Pairs, Value, or_unknown};
use crate::broker::Map;
use crate::interop::forms::budget::{Budget, ENTRY, Excess, REPEATS, STEP};
use crate::interop::forms::source::Source;

/// Modules that call modules.
const MODULE_DEPTH: usize = 16;

/// What Terraform itself reads in a block, and the provider never sees.
const META: [&str; 7] = [
    "for_each",
    "count",
    "provider",
    "depends_on",
    "lifecycle",
    "connection",
    "timeouts",
];

pub struct Evaluator<'a> {
    pub modules: &'a Modules<'a>,
    pub sources: &'a [Source<'a>],
    pub budget: &'a Budget,
    pub instances: Vec<Instance<'a>>,
    /// How many expressions are being worked out within each other.
    pub depth: usize,
}

/// One use of a module.
pub struct Instance<'a> {
    pub module: &'a Module<'a>,
    pub root_folder: &'a str,
    inputs: Inputs<'a>,
    depth: usize,
    /// By address. `None` while it is being worked out.
    values: Map<String, Option<Value>>,
    callees: Map<String, Rc<[(Key, usize)]>>,
}

#[derive(Clone)]
enum Inputs<'a> {
    Given(Rc<Pairs>),
    Call(Written<'a>, Scope),
}

/// Where an expression stands: in which instance, and under which `each`, `count` and `for` names.
#[derive(Clone)]
pub struct Scope {
    pub instance: usize,
    /// The innermost names, and the scope around them.
    names: Option<Rc<(Pairs, Scope)>>,
}

/// Which instance of a block it is.
#[derive(Clone)]
pub enum Key {
    Only,
    Count,
    Each(Rc<str>),
}

impl Scope {
    pub fn of(instance: usize) -> Self {
        Self {
            instance,
            names: None,
        }
    }

    pub fn with(&self, name: &str, value: Value) -> Self {
        self.with_all(Pairs::from([(name.into(), value)]))
    }

    pub fn with_all(&self, names: Pairs) -> Self {
        let names = Some(Rc::new((names, self.clone())));
        Self {
            instance: self.instance,
            names,
        }
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        let (names, outer) = self.names.as_deref()?;
        names.get(name).or_else(|| outer.get(name))
    }
}

fn object<const N: usize>(pairs: [(&str, Value); N]) -> Value {
    Pairs::from(pairs.map(|(key, value)| (key.into(), value))).into()
}

impl<'a> Evaluator<'a> {
    pub fn add_root(&mut self, module: &'a Module<'a>, inputs: Pairs) -> usize {
        self.add_instance(module, module.folder, Inputs::Given(inputs.into()), 0)
    }

    fn add_instance(
        &mut self,
        module: &'a Module<'a>,
        root_folder: &'a str,
        inputs: Inputs<'a>,
        depth: usize,
    ) -> usize {
        let (values, callees) = Default::default();
        self.instances.push(Instance {
            module,
            root_folder,
            inputs,
            depth,
            values,
            callees,
        });
        self.instances.len() - 1
    }

    /// The value at an address such as `var.vhost`. Of a module, only one `output` may be wanted.
    pub fn reference(&mut self, instance: usize, address: &str, output: Option<&str>) -> Outcome {
        let name = output.map_or(address.into(), |output| format!("{address}.{output}"));
        match self.instances[instance].values.get(&name) {
            Some(Some(value)) => return Ok(value.clone()),
            Some(None) => return Ok(Value::unknown(address)),
            None => self.instances[instance].values.insert(name.clone(), None),
        };
        let value = or_unknown(self.work_out(instance, address, output))?;
        self.instances[instance]
            .values
            .insert(name, Some(value.clone()));
        Ok(value)
    }

    fn work_out(&mut self, instance: usize, address: &str, output: Option<&str>) -> Outcome {
        let (module, scope) = (self.instances[instance].module, Scope::of(instance));
        let unknown = || Fault::Unknown(address.into());
        let written = module.by_address.get(address).copied();
        match address.split_once('.').unwrap_or_default() {
            ("local", name) => self.evaluate(module.locals.get(name).ok_or_else(unknown)?, &scope),
            ("var", name) => self.variable(name, written, &scope)?.ok_or_else(unknown),
            ("output", _) => self.evaluate(
                written
                    .and_then(|it| it.attribute("value"))
                    .ok_or_else(unknown)?,
                &scope,
            ),
            ("module", _) => {
                let call = written.ok_or_else(unknown)?;
                let mut values = Vec::new();
                for (key, callee) in self.callees(call, instance)?.iter() {
                    values.push((key.clone(), self.outputs(*callee, output)?));
                }
                Ok(gather(call, values))
            }
            // Another provider may change any attribute as it applies.
            _ if !address.trim_start_matches("data.").starts_with("rabbitmq_") => Err(unknown()),
            _ => {
                let written = written.ok_or_else(unknown)?;
                let mut values = Vec::new();
                for (key, scope) in self.expand(written, instance)? {
                    let mut attributes = self.body(&written.block.body, &scope)?;
                    if written.label(0) == "rabbitmq_vhost" {
                        attributes
                            .extend(attributes.get("name").cloned().map(|it| ("id".into(), it)));
                    }
                    attributes.entry("vhost".into()).or_insert("/".into());
                    values.push((key, attributes.into()));
                }
                Ok(gather(written, values))
            }
        }
    }

    fn variable(
        &mut self,
        name: &str,
        declared: Option<Written<'a>>,
        scope: &Scope,
    ) -> Outcome<Option<Value>> {
        let attribute = |name| declared.and_then(|it| it.attribute(name));
        let given = match self.instances[scope.instance].inputs.clone() {
            Inputs::Given(values) => values.get(name).cloned(),
            Inputs::Call(call, scope) => call
                .attribute(name)
                .map(|it| self.evaluate(it, &scope))
                .transpose()?,
        };
        let takes_null = attribute("nullable").and_then(Expression::as_bool) != Some(false);
        let value = match (
            given.filter(|it| takes_null || !it.is_null()),
            attribute("default"),
        ) {
            (Some(given), _) => given,
            (None, Some(default)) => self.evaluate(default, scope)?,
            (None, None) => return Ok(None),
        };
        attribute("type")
            .map_or(Ok(value.clone()), |kind| self.conform(value, kind, scope))
            .map(Some)
    }

    /// Converts a value to a variable's type, which fills in the defaults of `optional`.
    fn conform(&mut self, value: Value, kind: &Expression, scope: &Scope) -> Outcome {
        self.budget.spend(STEP)?;
        let (name, inner) = match kind {
            _ if value.is_null() || value.label().is_some() => return Ok(value),
            Expression::Variable(name) => (name.as_str(), None),
            Expression::FuncCall(call) => (call.name.name.as_str(), call.args.get(0)),
            _ => return Ok(value),
        };
        Ok(match (name, inner) {
            ("string", _) => value.spelled().map_or(value, Value::Text),
            ("number", _) if !matches!(value, Value::Number(_)) => Value::number(value.float()?),
            ("bool", _) => Value::Bool(value.flag()?),
            ("optional", Some(kind)) => self.conform(value, kind, scope)?,
            ("list" | "set", Some(kind)) => {
                let items = value
                    .items()?
                    .iter()
                    .map(|it| self.conform(it.clone(), kind, scope));
                let items = items.collect::<Outcome<Vec<_>>>()?;
                if name == "list" {
                    return Ok(items.into());
                }
                self.budget.spend(value.size())?;
                Value::set(&items)
            }
            ("map", Some(kind)) => {
                let pairs = value.pairs()?.iter();
                let pairs = pairs
                    .map(|(key, it)| Ok((key.clone(), self.conform(it.clone(), kind, scope)?)));
                pairs.collect::<Outcome<Pairs>>()?.into()
            }
            ("object", Some(Expression::Object(attributes))) => {
                let mut pairs = Pairs::new();
                for (key, kind) in attributes.iter() {
                    let (key, kind) = (self.key(key, scope)?, kind.expr());
                    let optional = kind
                        .as_func_call()
                        .filter(|it| it.name.name.as_str() == "optional");
                    let given = value.pairs()?.get(&key).filter(|it| !it.is_null()).cloned();
                    let given = match (given, optional.and_then(|it| it.args.get(1))) {
                        (None, Some(default)) => self.evaluate(default, scope)?,
                        (given, _) => given.unwrap_or(Value::Null),
                    };
                    pairs.insert(key, self.conform(given, kind, scope)?);
                }
                pairs.into()
            }
            _ => value,
        })
    }

    fn outputs(&mut self, instance: usize, wanted: Option<&str>) -> Outcome {
        let blocks = self.instances[instance].module.blocks.iter();
        self.budget.spend(blocks.len())?;
        let mut outputs = Pairs::new();
        for output in blocks.filter(|it| it.block.has_ident("output")) {
            if wanted.is_none_or(|name| name == output.label(0)) {
                outputs.insert(
                    output.label(0).into(),
                    self.reference(instance, &output.address(), None)?,
                );
            }
        }
        Ok(outputs.into())
    }

    /// The instances of the module that a `module` block calls.
    pub fn callees(&mut self, call: Written<'a>, instance: usize) -> Outcome<Rc<[(Key, usize)]>> {
        let caller = &self.instances[instance];
        let (address, depth, root_folder) = (call.address(), caller.depth + 1, caller.root_folder);
        if let Some(callees) = caller.callees.get(&address) {
            return Ok(callees.clone());
        }
        let module = caller.module.callee(call, self.modules);
        let module = module.ok_or_else(|| Fault::Unknown(address.clone()))?;
        if depth > MODULE_DEPTH {
            return Err(Excess::Nesting.into());
        }
        let mut callees = Vec::new();
        for (key, scope) in self.expand(call, instance)? {
            callees.push((
                key,
                self.add_instance(module, root_folder, Inputs::Call(call, scope), depth),
            ));
        }
        Ok(self.instances[instance]
            .callees
            .entry(address)
            .or_insert(callees.into())
            .clone())
    }

    /// One scope for each instance that `count` or `for_each` makes of a block.
    pub fn expand(&mut self, written: Written, instance: usize) -> Outcome<Vec<(Key, Scope)>> {
        let scope = Scope::of(instance);
        let budget = self.budget;
        let affordable = |count: usize| {
            if count > REPEATS {
                Err(Excess::Repeats)
            } else {
                budget.spend(count * ENTRY / 2)
            }
        };
        if let Some(count) = written.attribute("count") {
            let count = self.evaluate(count, &scope)?;
            let count = count.index().or_else(|_| count.flag().map(usize::from))?;
            affordable(count)?;
            let nth = |index: usize| {
                scope.with("count", object([("index", Value::Number(index.into()))]))
            };
            return Ok((0..count).map(|index| (Key::Count, nth(index))).collect());
        }
        let Some(collection) = written.attribute("for_each") else {
            affordable(1)?;
            return Ok(vec![(Key::Only, scope)]);
        };
        let members = self.evaluate(collection, &scope)?.members()?;
        affordable(members.len())?;
        let each = |(key, value): (Value, Value)| {
            Ok((
                Key::Each(key.spelled()?),
                scope.with("each", object([("key", key), ("value", value)])),
            ))
        };
        members.into_iter().map(each).collect()
    }

    /// A block's attributes, and its nested blocks as lists of objects.
    pub fn body(&mut self, body: &Body, scope: &Scope) -> Outcome<Pairs> {
        self.descend(|evaluator| {
            let mut pairs = Pairs::new();
            for attribute in body
                .attributes()
                .filter(|it| !META.contains(&it.key.as_str()))
            {
                let value = or_unknown(evaluator.evaluate(&attribute.value, scope))?;
                if !value.is_null() {
                    pairs.insert(attribute.key.as_str().into(), value);
                }
            }
            let mut lists: Map<&str, Vec<Value>> = Map::default();
            for block in body
                .blocks()
                .filter(|it| !META.contains(&it.ident.as_str()))
            {
                let (name, made) = match (block.ident.as_str(), block.labels.first()) {
                    ("dynamic", Some(name)) => (
                        name.as_str(),
                        evaluator.dynamic(name.as_str(), &block.body, scope),
                    ),
                    (name, _) => (
                        name,
                        evaluator.body(&block.body, scope).map(|it| vec![it.into()]),
                    ),
                };
                let made = made.or_else(|fault| or_unknown(Err(fault)).map(|it| vec![it]))?;
                lists.entry(name).or_default().extend(made);
            }
            pairs.extend(
                lists
                    .into_iter()
                    .map(|(name, list)| (name.into(), list.into())),
            );
            Ok(pairs)
        })
    }

    fn dynamic(&mut self, name: &str, body: &Body, scope: &Scope) -> Outcome<Vec<Value>> {
        let attribute = |name| body.get_attribute(name).map(|it| &it.value);
        let (Some(collection), Some(content)) =
            (attribute("for_each"), body.get_blocks("content").next())
        else {
            return Err(Fault::Invalid(format!("dynamic.{name}")));
        };
        let iterator = attribute("iterator")
            .and_then(Expression::as_variable)
            .map_or(name, |it| it.as_str());
        let members = self.evaluate(collection, scope)?.members()?.into_iter();
        let scopes = members
            .map(|(key, value)| scope.with(iterator, object([("key", key), ("value", value)])));
        scopes
            .map(|scope| Ok(self.body(&content.body, &scope)?.into()))
            .collect()
    }
}

/// A block's instances as an expression sees them: one object, a list or a map.
fn gather(written: Written, values: Vec<(Key, Value)>) -> Value {
    let (mut list, mut map) = (Vec::new(), Pairs::new());
    for (key, value) in values {
        match key {
            Key::Only => return value,
            Key::Count => list.push(value),
            Key::Each(key) => _ = map.insert(key, value),
        }
    }
    match written.attribute("count") {
        Some(_) => list.into(),
        None => map.into(),
    }
}
