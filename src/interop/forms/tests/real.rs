//! Other people's files, which are not part of the project.

use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};

use super::convert;

#[test]
fn real_files_hold_the_topology_that_is_expected_of_them() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/forms");
    let Ok(expected) = fs::read_to_string(folder.join("expected.json")) else {
        return eprintln!("skipped: ../shared/forms is not there");
    };
    let expected: Json = serde_json::from_str(&expected).unwrap();
    for (specimen, expected) in expected.as_object().unwrap() {
        let paths = fs::read_dir(folder.join(specimen))
            .unwrap()
            .map(|it| it.unwrap().path());
        let files: Vec<_> = paths
            .map(|it| (it.display().to_string(), fs::read_to_string(it).unwrap()))
            .collect();
        let files: Vec<_> = files
            .iter()
            .map(|(name, text)| (&**name, &**text))
            .collect();
        let converted = convert(&files).unwrap();
        let read: Json = serde_json::from_str(&converted.definitions).unwrap();
        for (list, fields) in [
            ("exchanges", &["vhost", "name", "type"][..]),
            ("queues", &["vhost", "name", "durable"]),
            (
                "bindings",
                &["vhost", "source", "destination", "routing_key"],
            ),
            ("policies", &["vhost", "name", "pattern"]),
        ] {
            let entries = read[list].as_array().unwrap().iter();
            let known = entries.filter(|it| !it["vhost"].to_string().contains("(unknown: "));
            let mut rows: Vec<Json> = known
                .map(|it| fields.iter().map(|field| it[field].clone()).collect())
                .collect();
            let mut wanted = expected[list].as_array().unwrap().clone();
            rows.sort_by_key(Json::to_string);
            wanted.sort_by_key(Json::to_string);
            assert_eq!(rows, wanted, "{specimen}: {:#?}", converted.notes);
        }
        let is_unsure = converted
            .notes
            .iter()
            .any(|it| it.contains("cannot be worked out"));
        assert_eq!(
            is_unsure,
            expected["unresolved"] != json!([]),
            "{specimen}: {:#?}",
            converted.notes
        );
    }
}
