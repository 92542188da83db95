//! Works out HCL's expressions and templates.

use std::collections::BTreeMap;
use std::rc::Rc;

use hcl_edit::Decorated;
use hcl_edit::expr::{
    BinaryOp, BinaryOperator, Expression, ForExpr, FuncCall, ObjectKey, Traversal,
    TraversalOperator, UnaryOperator,
};
use hcl_edit::template::{Directive, Element, Template};

use super::functions;
use super::references::{Evaluator, Scope};
use super::value::{Fault, Outcome, Pairs, Value, or_unknown};
use crate::interop::forms::budget::{Excess, NESTING, STEP};
use crate::interop::forms::source::{file_name, resolve};

/// Expressions within expressions, through references too. The stack has room for this many.
const DEPTH: usize = 160;
/// The size of one value with all that it shares written out.
const LARGEST: usize = 64_000_000;

type Operator = Decorated<TraversalOperator>;

impl Evaluator<'_> {
    pub fn descend<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.budget.spend(STEP)?;
        if self.depth == DEPTH {
            return Err(Excess::Nesting.into());
        }
        self.depth += 1;
        let outcome = work(self);
        self.depth -= 1;
        outcome
    }

    /// What is unknown is a value too, so that the rest of a list or map stays known.
    pub fn evaluate(&mut self, expression: &Expression, scope: &Scope) -> Outcome {
        match self.descend(|evaluator| evaluator.expression(expression, scope)) {
            Err(Fault::Unknown(label)) => Ok(Value::unknown(&label)),
            Ok(value) if value.depth() > NESTING => Err(Excess::Nesting.into()),
            Ok(value) if value.size() > LARGEST => Err(Excess::Work.into()),
            Ok(Value::Text(text)) => {
                self.budget.spend(text.len())?;
                Ok(Value::Text(text))
            }
            outcome => outcome,
        }
    }

    fn expression(&mut self, expression: &Expression, scope: &Scope) -> Outcome {
        Ok(match expression {
            Expression::Null(_) => Value::Null,
            Expression::Bool(flag) => Value::Bool(*flag.value()),
            Expression::Number(number) => match number.value().as_i64() {
                Some(whole) if !number.value().is_f64() => Value::Number(whole.into()),
                _ => Value::number(number.value().as_f64().unwrap_or_default()),
            },
            Expression::String(text) => text.as_str().into(),
            Expression::Array(items) => items
                .iter()
                .map(|it| self.evaluate(it, scope))
                .collect::<Outcome<Vec<_>>>()?
                .into(),
            Expression::Object(object) => {
                let pairs = object
                    .iter()
                    .map(|(key, it)| Ok((self.key(key, scope)?, self.evaluate(it.expr(), scope)?)));
                pairs.collect::<Outcome<Pairs>>()?.into()
            }
            Expression::StringTemplate(template) => match template.as_single_element() {
                // `"${x}"` is x itself, of whatever type.
                Some(Element::Interpolation(only)) => self.evaluate(&only.expr, scope)?,
                _ => self.template(template, scope)?.into(),
            },
            Expression::HeredocTemplate(heredoc) => self.template(&heredoc.template, scope)?.into(),
            Expression::Parenthesis(inner) => self.evaluate(inner.inner(), scope)?,
            Expression::Variable(name) => scope
                .get(name.as_str())
                .cloned()
                .ok_or_else(|| Fault::Unknown(name.as_str().into()))?,
            Expression::Conditional(choice) => {
                match self.evaluate(&choice.cond_expr, scope)?.flag()? {
                    true => self.evaluate(&choice.true_expr, scope)?,
                    false => self.evaluate(&choice.false_expr, scope)?,
                }
            }
            Expression::FuncCall(call) => self.call(call, scope)?,
            Expression::Traversal(traversal) => self.traversal(traversal, scope)?,
            Expression::UnaryOp(unary) => {
                let value = self.evaluate(&unary.expr, scope)?;
                match unary.operator.value() {
                    UnaryOperator::Not => Value::Bool(!value.flag()?),
                    UnaryOperator::Neg => Value::number(-value.float()?),
                }
            }
            Expression::BinaryOp(binary) => self.binary(binary, scope)?,
            Expression::ForExpr(each) => self.comprehension(each, scope)?,
        })
    }

    pub fn key(&mut self, key: &ObjectKey, scope: &Scope) -> Outcome<Rc<str>> {
        match key {
            ObjectKey::Ident(name) => {
                self.budget.spend(name.len())?;
                Ok(name.as_str().into())
            }
            ObjectKey::Expression(expression) => self.evaluate(expression, scope)?.spelled(),
        }
    }

    fn binary(&mut self, binary: &BinaryOp, scope: &Scope) -> Outcome {
        use BinaryOperator::{
            And, Div, Eq, Greater, GreaterEq, Less, LessEq, Minus, Mod, Mul, NotEq, Or, Plus,
        };
        let operator = *binary.operator.value();
        let left = self.evaluate(&binary.lhs_expr, scope)?;
        let decides = |value: &Value| {
            matches!(
                (operator, value),
                (And, Value::Bool(false)) | (Or, Value::Bool(true))
            )
        };
        if decides(&left) {
            return Ok(left);
        }
        let right = self.evaluate(&binary.rhs_expr, scope)?;
        let numbers = || Outcome::Ok((left.float()?, right.float()?));
        Ok(match operator {
            And | Or if decides(&right) => right,
            And => Value::Bool(left.flag()? && right.flag()?),
            Or => Value::Bool(left.flag()? || right.flag()?),
            Eq | NotEq => {
                self.budget.spend(left.size() + right.size())?;
                Value::Bool(left.equals(&right)? == (operator == Eq))
            }
            Less => numbers().map(|(a, b)| Value::Bool(a < b))?,
            LessEq => numbers().map(|(a, b)| Value::Bool(a <= b))?,
            Greater => numbers().map(|(a, b)| Value::Bool(a > b))?,
            GreaterEq => numbers().map(|(a, b)| Value::Bool(a >= b))?,
            Plus => numbers().map(|(a, b)| Value::number(a + b))?,
            Minus => numbers().map(|(a, b)| Value::number(a - b))?,
            Mul => numbers().map(|(a, b)| Value::number(a * b))?,
            Div => numbers().map(|(a, b)| Value::number(a / b))?,
            Mod => numbers().map(|(a, b)| Value::number(a % b))?,
        })
    }

    fn scopes(
        &mut self,
        collection: &Expression,
        key: Option<&str>,
        value: &str,
        scope: &Scope,
    ) -> Outcome<Vec<Scope>> {
        let members = self.evaluate(collection, scope)?.members()?;
        self.budget.spend(members.len() * STEP)?;
        let inner = |(index, member)| match key {
            Some(key) => scope.with(key, index).with(value, member),
            None => scope.with(value, member),
        };
        Ok(members.into_iter().map(inner).collect())
    }

    fn comprehension(&mut self, each: &ForExpr, scope: &Scope) -> Outcome {
        let intro = &each.intro;
        let key = intro.key_var.as_ref().map(|it| it.as_str());
        let (mut list, mut groups) = (Vec::new(), BTreeMap::<Rc<str>, Vec<Value>>::new());
        for scope in self.scopes(&intro.collection_expr, key, intro.value_var.as_str(), scope)? {
            if let Some(filter) = &each.cond
                && !self.evaluate(&filter.expr, &scope)?.flag()?
            {
                continue;
            }
            let value = self.evaluate(&each.value_expr, &scope)?;
            match &each.key_expr {
                Some(key) => groups
                    .entry(self.evaluate(key, &scope)?.spelled()?)
                    .or_default()
                    .push(value),
                None => list.push(value),
            }
        }
        if each.key_expr.is_none() {
            return Ok(list.into());
        }
        let pair = |(key, mut group): (Rc<str>, Vec<Value>)| match group.len() {
            _ if each.grouping => Ok((key, group.into())),
            1 => Ok((key, group.remove(0))),
            _ => Err(Value::Text(key)
                .known()
                .err()
                .unwrap_or(Fault::Invalid("a-repeated-key".into()))),
        };
        Ok(groups
            .into_iter()
            .map(pair)
            .collect::<Outcome<Pairs>>()?
            .into())
    }

    fn traversal(&mut self, traversal: &Traversal, scope: &Scope) -> Outcome {
        let operators = &traversal.operators[..];
        let name = |operator: &'_ Operator| match operator.value() {
            TraversalOperator::GetAttr(name) => Some(name.as_str().to_owned()),
            _ => None,
        };
        let root = traversal.expr.as_variable().map(|it| it.as_str());
        let Some(root) = root.filter(|root| scope.get(root).is_none()) else {
            let value = self.evaluate(&traversal.expr, scope)?;
            return self.follow(value, operators, scope);
        };
        let length = if root == "data" { 2 } else { 1 };
        let parts: Vec<_> = operators.iter().take(length).map_while(name).collect();
        let (address, rest) = (
            format!("{root}.{}", parts.join(".")),
            &operators[parts.len()..],
        );
        self.budget.spend(address.len())?;
        let instance = &self.instances[scope.instance];
        let value = match &*address {
            // From the top of the files, which `file` tells by the slash.
            "path.module" => format!("/{}", instance.module.folder).into(),
            "path.root" | "path.cwd" => format!("/{}", instance.root_folder).into(),
            _ => {
                // Two modules may use each other's outputs, as long as no one output needs itself.
                let output = rest.iter().find_map(name).filter(|_| root == "module");
                self.reference(scope.instance, &address, output.as_deref())?
            }
        };
        self.follow(value, rest, scope)
            .map_err(|fault| match fault {
                Fault::Invalid(member) => Fault::Invalid(format!("{address}.{member}")),
                other => other,
            })
    }

    fn follow(&mut self, mut value: Value, mut operators: &[Operator], scope: &Scope) -> Outcome {
        while let [operator, rest @ ..] = operators {
            self.budget.spend(STEP)?;
            operators = rest;
            value = match operator.value() {
                TraversalOperator::GetAttr(name) => value.member(&name.as_str().into())?,
                TraversalOperator::Index(index) => value.member(&self.evaluate(index, scope)?)?,
                TraversalOperator::LegacyIndex(index) => {
                    value.member(&Value::Number((*index.value()).into()))?
                }
                splat @ (TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_)) => {
                    // After `.*`, an index applies to the list, and after `[*]` to each item.
                    let is_within = |it: &&Operator| {
                        matches!(splat, TraversalOperator::FullSplat(_))
                            || matches!(it.value(), TraversalOperator::GetAttr(_))
                    };
                    let within;
                    (within, operators) = rest.split_at(rest.iter().take_while(is_within).count());
                    let items = match value.known()? {
                        Value::Null => Vec::new(),
                        single => single
                            .items()
                            .map_or_else(|_| vec![single.clone()], <[_]>::to_vec),
                    };
                    let each = items
                        .into_iter()
                        .map(|item| self.descend(|it| it.follow(item, within, scope)));
                    each.collect::<Outcome<Vec<_>>>()?.into()
                }
            };
            if value.depth() > NESTING {
                return Err(Excess::Nesting.into());
            }
        }
        Ok(value)
    }

    fn call(&mut self, call: &FuncCall, scope: &Scope) -> Outcome {
        let name = call.name.name.as_str();
        if name == "try" || name == "can" {
            for argument in call.args.iter() {
                match self.evaluate(argument, scope) {
                    Err(Fault::Invalid(_)) => {}
                    value if name == "can" => return value?.known().map(|_| Value::Bool(true)),
                    value => return value,
                }
            }
            return if name == "can" {
                Ok(Value::Bool(false))
            } else {
                Err(Fault::Invalid("try()".into()))
            };
        }
        let mut arguments = call
            .args
            .iter()
            .map(|it| self.evaluate(it, scope))
            .collect::<Outcome<Vec<_>>>()?;
        if call.args.expand_final()
            && let Some(last) = arguments.pop()
        {
            self.budget.spend(last.items()?.len() * STEP)?;
            arguments.extend_from_slice(last.items()?);
        }
        match (name, &arguments[..]) {
            ("file", [path]) => Ok(self.file(path, scope)?.into()),
            ("templatefile", [path, variables]) => {
                let text = self.file(path, scope)?;
                self.budget.spend(
                    text.len()
                        .saturating_mul(STEP)
                        .saturating_add(variables.size()),
                )?;
                // The parser needs a stack of its own depth, on top of what is in use.
                if self.depth > DEPTH / 4 {
                    return Err(Excess::Nesting.into());
                }
                let template = hcl_edit::parser::parse_template(&text)
                    .map_err(|_| Fault::Invalid("templatefile()".into()))?;
                Ok(self
                    .template(
                        &template,
                        &Scope::of(scope.instance).with_all(variables.pairs()?.clone()),
                    )?
                    .into())
            }
            _ => functions::call(name, &arguments, self.budget),
        }
    }

    /// Only the files that were given can be read.
    fn file(&mut self, path: &Value, scope: &Scope) -> Outcome<String> {
        let written = path.text()?;
        let from = if written.starts_with('/') {
            ""
        } else {
            self.instances[scope.instance].root_folder
        };
        let path = resolve(from, &written);
        self.budget.spend(self.sources.len())?;
        let source = self.sources.iter().find(|source| source.path == path);
        let missing = || Fault::Unknown(format!("file({})", file_name(&path)));
        Ok(source.ok_or_else(missing)?.take().into())
    }

    fn template(&mut self, template: &Template, scope: &Scope) -> Outcome<String> {
        let (mut text, mut trims_next) = (String::new(), false);
        for element in template.iter() {
            let (piece, trims_before, trims_after) = match element {
                Element::Literal(literal) if trims_next => {
                    (trim_start(literal).into(), false, false)
                }
                Element::Literal(literal) => (literal.to_string(), false, false),
                Element::Interpolation(it) => {
                    let value = or_unknown(self.evaluate(&it.expr, scope))?;
                    (
                        value.spelled()?.to_string(),
                        it.strip.strip_start(),
                        it.strip.strip_end(),
                    )
                }
                Element::Directive(directive) => {
                    self.descend(|it| it.directive(directive, scope))?
                }
            };
            self.budget.spend(piece.len() + 1)?;
            if trims_before {
                text.truncate(trim_end(&text).len());
            }
            text += &piece;
            trims_next = trims_after;
        }
        Ok(text)
    }

    /// Its text, and whether a `~` takes the space before it and after it.
    fn directive(&mut self, directive: &Directive, scope: &Scope) -> Outcome<(String, bool, bool)> {
        let trimmed = |text: String, start: bool, end: bool| {
            let text = if start { trim_start(&text) } else { &text };
            String::from(if end { trim_end(text) } else { text })
        };
        let (text, opening, closing) = match directive {
            Directive::If(it) => {
                let (opening, closing) = (it.if_expr.strip, it.endif_expr.strip);
                let middle = it.else_expr.as_ref().map_or(closing, |it| it.strip);
                let text = match (
                    self.evaluate(&it.if_expr.cond_expr, scope)?.flag()?,
                    &it.else_expr,
                ) {
                    (true, _) => trimmed(
                        self.template(&it.if_expr.template, scope)?,
                        opening.strip_end(),
                        middle.strip_start(),
                    ),
                    (false, Some(other)) => trimmed(
                        self.template(&other.template, scope)?,
                        middle.strip_end(),
                        closing.strip_start(),
                    ),
                    (false, None) => String::new(),
                };
                (text, opening, closing)
            }
            Directive::For(it) => {
                let (each, closing) = (&it.for_expr, it.endfor_expr.strip);
                let key = each.key_var.as_ref().map(|it| it.as_str());
                let mut text = String::new();
                for scope in
                    self.scopes(&each.collection_expr, key, each.value_var.as_str(), scope)?
                {
                    text += &trimmed(
                        self.template(&each.template, &scope)?,
                        each.strip.strip_end(),
                        closing.strip_start(),
                    );
                }
                (text, each.strip, closing)
            }
        };
        Ok((text, opening.strip_start(), closing.strip_end()))
    }
}

/// Terraform cuts a template's text at each line's end, so a `~` takes no more than one line.
fn trim_start(text: &str) -> &str {
    let line = text.split_inclusive('\n').next().unwrap_or_default();
    &text[line.len() - line.trim_start().len()..]
}

fn trim_end(text: &str) -> &str {
    let line = text.split_inclusive('\n').next_back().unwrap_or_default();
    &text[..text.len() - line.len() + line.trim_end().len()]
}
