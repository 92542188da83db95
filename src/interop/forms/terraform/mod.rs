//! Terraform for the `rabbitmq` provider, as far as it can be worked out before it is applied.

mod expressions;
mod functions;
mod module;
pub mod provider;
mod references;
mod value;

use hcl_edit::structure::Body;

use super::budget::Excess;
use super::found::Found;
use super::source::{Origin, Place};
use super::{script, unknown, yaml};
use crate::broker::Set;
use crate::document::json::{ReadError, parse_json};
use crate::document::{code, list};
use module::{Module, Modules, Written};
use references::{Evaluator, Scope};
use value::{Fault, Outcome, Pairs, Value, or_unknown};

/// Keys of one map. The parser compares each with all before it.
const MOST_KEYS: usize = 20_000;

pub fn read(files: &[usize], found: &mut Found) -> Result<(), ReadError> {
    let sources = found.sources;
    let (variable_files, files): (Vec<usize>, Vec<usize>) = files
        .iter()
        .partition(|file| sources[**file].file_name().contains(".tfvars"));
    // The rest of a repository's infrastructure is not worth parsing.
    if sources.len() > 1
        && !files
            .iter()
            .any(|file| sources[*file].text.to_ascii_lowercase().contains("rabbit"))
    {
        return Ok(());
    }
    let mut bodies = Vec::new();
    for file in files {
        bodies.extend(parse(file, found)?.map(|body| (file, body)));
    }
    let mut modules = Modules::new();
    for (file, body) in &bodies {
        let source = &sources[*file];
        modules
            .entry(source.folder())
            .or_default()
            .add(*file, source, body);
    }
    let mut evaluator = Evaluator {
        modules: &modules,
        sources,
        budget: found.budget,
        instances: Vec::new(),
        depth: 0,
    };
    let callees = |it| {
        Module::calls(it)
            .filter_map(|call| Some(it.callee(call, &modules)?.folder))
            .collect::<Vec<_>>()
    };
    let called: Set<&str> = modules.values().flat_map(callees).collect();
    let roots: Vec<_> = modules
        .values()
        .filter(|it| !called.contains(it.folder))
        .collect();
    for root in &roots {
        found.spend(
            variable_files.len(),
            Place {
                file: bodies[0].0,
                line: 1,
            },
        )?;
        let belongs =
            |file: &usize| roots.len() == 1 || sources[*file].folder().starts_with(root.folder);
        let own: Vec<_> = variable_files.iter().copied().filter(belongs).collect();
        let inputs = inputs(&own, root, &mut evaluator, found)?;
        let instance = evaluator.add_root(root, inputs);
        declare_all(instance, &mut evaluator, found)?;
    }
    Ok(())
}

fn parse(file: usize, found: &mut Found) -> Result<Option<Body>, ReadError> {
    let source = &found.sources[file];
    found.spend(source.text.len(), Place { file, line: 1 })?;
    if let Some(offset) = oversized_map(&source.text) {
        return Err(found.refusal(
            Excess::Keys,
            Place {
                file,
                line: source.line_at(offset),
            },
        ));
    }
    let error = match hcl_edit::parser::parse_body(&source.text) {
        Ok(body) => return Ok(Some(body)),
        Err(error) => error,
    };
    let place = Place {
        file,
        line: error.location().line(),
    };
    if error.message().contains("nesting depth") {
        return Err(found.refusal(Excess::Nesting, place));
    }
    let cause = error.message().replace('\n', "; ");
    found.note(
        place,
        format!("This file is not valid Terraform, so it was left out: {cause}."),
    );
    Ok(None)
}

fn oversized_map(text: &str) -> Option<usize> {
    let mut keys = vec![0];
    text.bytes().position(|byte| {
        match (byte, keys.len()) {
            (b'{', _) => keys.push(0),
            (b'}', 2..) => _ = keys.pop(),
            (b'=' | b':', open @ 2..) => keys[open - 1] += 1,
            _ => {}
        }
        keys.last().is_some_and(|count| *count > MOST_KEYS)
    })
}

/// A root module's variables, from the files that Terraform loads by itself and then from one
/// that it would need `-var-file` for.
fn inputs<'a>(
    files: &[usize],
    root: &'a Module<'a>,
    evaluator: &mut Evaluator<'a>,
    found: &mut Found,
) -> Result<Pairs, ReadError> {
    let sources = found.sources;
    let name = |file: &usize| sources[*file].file_name().trim_end_matches(".json");
    let files = files.iter().filter(|file| name(file).ends_with(".tfvars"));
    let is_automatic =
        |file: &usize| name(file) == "terraform.tfvars" || name(file).ends_with(".auto.tfvars");
    let (mut loaded, chosen): (Vec<usize>, Vec<usize>) = files.partition(|file| is_automatic(file));
    loaded.sort_by_key(|file| (name(file) != "terraform.tfvars", name(file)));
    if let [first, _, ..] = chosen[..] {
        let names: Vec<_> = chosen.iter().map(|file| code(name(file))).collect();
        let note = format!(
            "The variables of {} were left out, as only one of them can apply. Open the others with just that one.",
            list(&names)
        );
        found.note(
            Place {
                file: first,
                line: 1,
            },
            note,
        );
    } else {
        loaded.extend(chosen);
    }
    let mut inputs = Pairs::new();
    let scope = Scope::of(evaluator.add_root(root, Pairs::new()));
    for file in loaded {
        let place = Place { file, line: 1 };
        if sources[file].file_name().ends_with(".json") {
            found.spend(sources[file].text.len(), place)?;
            match parse_json(&sources[file].text) {
                Ok(json) => inputs.extend(Value::from(&json).pairs().cloned().unwrap_or_default()),
                Err(error) => found.note(place, error.0),
            }
            continue;
        }
        for attribute in parse(file, found)?.iter().flat_map(Body::attributes) {
            let value = or_unknown(evaluator.evaluate(&attribute.value, &scope));
            inputs.insert(
                attribute.key.as_str().into(),
                value.map_err(|it| found.refusal(it, place))?,
            );
        }
    }
    Ok(inputs)
}

fn declare_all(
    instance: usize,
    evaluator: &mut Evaluator,
    found: &mut Found,
) -> Result<(), ReadError> {
    let module = evaluator.instances[instance].module;
    for &written in &module.blocks {
        found.spend(1 + written.text.len() / 16, written.place)?;
        match written.block.ident.as_str() {
            "resource" => declare(written, instance, evaluator, found)?,
            "module" if module.callee(written, evaluator.modules).is_some() => {
                let callees = evaluator.callees(written, instance);
                for (_, callee) in known(callees, written, found)?
                    .iter()
                    .flat_map(|it| it.iter())
                {
                    declare_all(*callee, evaluator, found)?;
                }
            }
            "module" => {
                let text = written.text.to_ascii_lowercase();
                if ["rabbit", "vhost", "queue", "exchange"]
                    .iter()
                    .any(|word| text.contains(word))
                {
                    found.left_out(
                        written.place,
                        &code(&written.address()),
                        "its source is not among these files",
                    );
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn declare(
    written: Written,
    instance: usize,
    evaluator: &mut Evaluator,
    found: &mut Found,
) -> Result<(), ReadError> {
    let (kind, place) = (written.label(0), written.place);
    // A Kubernetes manifest, a chart's values or a provisioner may hold any of the other forms.
    let embeds = [
        "rabbitmq.com/",
        "\"queues\"",
        "definitions.json",
        "definition.json",
    ];
    let embeds =
        embeds.iter().any(|it| written.text.contains(it)) || script::declares(written.text);
    if !provider::declares(kind) && !embeds {
        return Ok(());
    }
    let scopes = evaluator.expand(written, instance);
    found.has_topology |= provider::declares(kind);
    for (_, scope) in known(scopes, written, found)?.into_iter().flatten() {
        let attributes = evaluator.body(&written.block.body, &scope);
        let Some(attributes) = known(attributes, written, found)?.map(Value::from) else {
            continue;
        };
        found.spend(attributes.size(), place)?;
        if provider::declares(kind) {
            provider::read(kind, &attributes.to_json(), place, found)?;
        } else {
            let origin = Origin::start_of(place.file).embedded(place.line, false);
            yaml::read(&attributes.to_json().to_string(), origin, found)?;
        }
    }
    Ok(())
}

/// Notes a block whose instances cannot be told.
fn known<T>(
    outcome: Outcome<T>,
    written: Written,
    found: &mut Found,
) -> Result<Option<T>, ReadError> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(Fault::Excess(excess)) => Err(found.refusal(excess, written.place)),
        Err(Fault::Unknown(label) | Fault::Invalid(label)) => {
            let repeat = if written.attribute("count").is_some() {
                "count"
            } else {
                "for_each"
            };
            let reason = format!("its `{repeat}` {}", unknown::because(&label));
            found.left_out(written.place, &code(&written.address()), &reason);
            Ok(None)
        }
    }
}
