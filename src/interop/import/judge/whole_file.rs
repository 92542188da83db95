//! The file's lists, its virtual hosts, and its users. Of a user only the form is looked at, and
//! no flaw quotes one.

use serde_json::Value as Json;

use super::Shape::{Flag, List, Object, Text};
use super::{Judge, brokers_where, misfit, rabbits};
use crate::analysis::Outcome::{Incomplete, Malformed, Misread, Skipped};
use crate::analysis::policy_verdict;
use crate::broker::{Dialect, PolicySpec, PolicyTier, QueueType, Set, Value};
use crate::document::code;
use crate::interop::import::spelling;
use crate::interop::import::spelling::alike;

const LISTS: super::Form = &[
    ("users?", List),
    ("vhosts?", List),
    ("permissions?", List),
    ("topic_permissions?", List),
    ("global_parameters?", List),
    ("parameters?", List),
    ("policies?", List),
    ("exchanges?", List),
    ("queues?", List),
    ("bindings?", List),
];

fn bad_user(user: &Json) -> Option<String> {
    let is_base64 = |hash: &str| {
        hash.bytes()
            .all(|it| it.is_ascii_alphanumeric() || b"+/= \n".contains(&it))
    };
    let problem = if !user["tags"].is_string()
        && !user["tags"].is_array()
        && user.get("administrator").is_none()
    {
        "`tags` is missing. For none, write `\"\"`."
    } else if user.get("password").is_some() && user.get("password_hash").is_some() {
        "there can be a `password` or a `password_hash`, not both."
    } else if !user["password_hash"].as_str().is_none_or(is_base64) {
        "`password_hash` must be in Base64."
    } else {
        return misfit(user, &[("name", Text)]);
    };
    Some(problem.into())
}

/// Permissions are regular expressions of the same kind as a policy's.
fn is_refused_pattern(pattern: &str) -> bool {
    let policy = PolicySpec {
        pattern: pattern.into(),
        apply_to: "all".into(),
        definition: vec![("max-length".into(), Value::Int(1))].into(),
        ..PolicySpec::default()
    };
    policy_verdict(&policy, PolicyTier::User, Dialect::default())
        .is_err_and(|it| !it.is_not_implemented())
}

impl<'a> Judge<'a> {
    fn each(&mut self, list: &'static str, judge: &mut dyn FnMut(&mut Self, &'a Json)) {
        for (index, json) in self.definitions.file[list]
            .as_array()
            .into_iter()
            .flatten()
            .enumerate()
        {
            self.place = Some((list, index));
            if json.is_object() {
                judge(self, json);
            }
        }
        self.place = None;
    }

    /// Told with the fullest virtual host, so that it is told once.
    pub(super) fn whole_file(&mut self) {
        let (file, all) = (self.definitions.file, brokers_where(|_| true));
        self.expect(file, LISTS, LISTS);
        for (key, _) in file
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, list)| list.get(0).is_some())
        {
            let mut names = LISTS.iter().map(|(name, _)| name.trim_end_matches('?'));
            let advice = match names.find(|name| name != key && alike(name, key)) {
                Some(name) => format!("It is spelled `{name}`"),
                None if alike(key, "operator_policies") => {
                    "They belong in `parameters`, with the component `operator_policy`".into()
                }
                None => continue,
            };
            self.add(
                Skipped,
                all,
                format!("An import ignores the list {}. {advice}.", code(key)),
            );
        }
        if self.definitions.vhosts.are_implied {
            let sentence = "No entry has a `vhost`, so the file can only be imported into one chosen virtual host. \
                An import for the whole broker, or at boot, is refused.";
            return self.needs(rabbits(), sentence.into());
        }
        self.each("vhosts", &mut |judge, vhost| {
            judge.expect(
                vhost,
                &[("name", Text), ("metadata?", Object), ("tracing?", Flag)],
                &[("name", Text)],
            );
        });
        self.each("parameters", &mut Self::within_vhost);
        let mut users = Set::default();
        self.each("users", &mut |judge, user| {
            users.extend(user["name"].as_str());
            bad_user(user)
                .into_iter()
                .for_each(|sentence| judge.add(Malformed, rabbits(), sentence));
            if user.get("password_hash").is_none() {
                judge.add(
                    Malformed,
                    all & !rabbits(),
                    "`password_hash` is missing.".into(),
                );
            }
        });
        for list in ["permissions", "topic_permissions"] {
            self.each(list, &mut |judge, permission| {
                judge.permission(permission, list == "permissions", &users)
            });
        }
    }

    fn permission(&mut self, json: &Json, has_configure: bool, users: &Set<&str>) {
        let form = &[
            ("configure", Text),
            ("user", Text),
            ("write", Text),
            ("read", Text),
        ];
        match has_configure {
            true => self.expect(json, form, form),
            false => self.expect(json, &form[1..], &[]),
        };
        self.within_vhost(json);
        for name in ["configure", "write", "read"] {
            if json[name]
                .as_str()
                .is_some_and(|pattern| pattern != ".*" && is_refused_pattern(pattern))
            {
                let sentence = format!("`{name}` must be a regular expression, such as `.*`.");
                self.add(Malformed, brokers_where(|_| true), sentence);
            }
        }
        match json["user"]
            .as_str()
            .filter(|user| *user != "guest" && !users.contains(user))
        {
            Some(_) if users.is_empty() => self.needs(
                rabbits(),
                "the user must exist already, or the import is refused.".into(),
            ),
            Some(_) => self.add(
                Malformed,
                rabbits(),
                "the user is not among the `users`.".into(),
            ),
            None => {}
        }
    }

    fn within_vhost(&mut self, json: &Json) {
        let vhosts = &self.definitions.vhosts;
        self.expect(json, &[("vhost", Text)], &[]);
        if json["vhost"]
            .as_str()
            .is_some_and(|name| vhosts.are_listed && name != "/" && !vhosts.lists(name))
        {
            self.add(
                Malformed,
                rabbits(),
                "the virtual host is not among the `vhosts`.".into(),
            );
        }
    }

    pub(super) fn vhost(&mut self, name: &str, listing: Option<&Json>) {
        let (vhosts, quoted) = (&self.definitions.vhosts, code(name));
        let Some(listing) = listing.or(vhosts.are_implied.then_some(self.definitions.file)) else {
            let has_entries = vhosts
                .get(name)
                .is_ok_and(|host| host.entries.iter().any(|(_, it)| it["vhost"] == name));
            if name == "/" || !has_entries {
                return;
            }
            if vhosts.are_listed {
                let sentence = format!(
                    "Entries name the virtual host {quoted}, which is not among the `vhosts`."
                );
                self.add(
                    Skipped,
                    !rabbits() & brokers_where(|_| true),
                    format!("{sentence} An import skips them."),
                );
                return self.add(Malformed, rabbits(), sentence);
            }
            let sentence = format!(
                "The file has no `vhosts`, so the virtual host {quoted} must exist before it is imported."
            );
            return self.needs(brokers_where(|_| true), sentence);
        };
        let read = listing["metadata"].get("default_queue_type");
        match read.map(|it| it.as_str().map(|it| (it, QueueType::from_name(it)))) {
            Some(Some((_, Some(kind)))) => self.default_type = kind,
            None | Some(Some(("undefined", _))) => {}
            // An import into one virtual host reads no metadata.
            Some(_) if vhosts.are_implied => {}
            Some(_) => {
                let sentence = format!(
                    "The `default_queue_type` of {quoted} must be `classic`, `quorum` or `stream`."
                );
                // Some versions export the name of their own module there.
                let is_brokers = self.definitions.origin.is_export()
                    && read
                        .and_then(Json::as_str)
                        .is_some_and(|it| it.starts_with("rabbit_"));
                self.add(
                    if is_brokers { Incomplete } else { Malformed },
                    rabbits(),
                    sentence,
                );
            }
        }
        let beside = listing["default_queue_type"]
            .as_str()
            .and_then(spelling::queue_type);
        if let Some(meant) = beside.filter(|meant| *meant != self.default_type.name()) {
            let sentence = format!(
                "An import reads the `default_queue_type` of {quoted} only within its `metadata`, so its queues are {} and not {meant}.",
                self.default_type.name()
            );
            self.add(Misread, rabbits(), sentence);
        }
    }
}
