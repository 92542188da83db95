use super::super::seal::seal;
use super::*;

fn exercise(title: &str) -> Exercise {
    let message = json!([{"publish": {"exchange": "x", "routing_key": "a.light"}}]);
    let question = json!({"kind": "predict", "title": title, "drawing": 1, "script": message});
    let drawings = [drawn("x:topic; q"), drawn("x:topic; x -[#.light]-> q")];
    reviewed(&review(
        &[&drawings[0], &drawings[1]],
        json!([task_step("keys"), question]),
    ))
}

fn answer(exercise: &Exercise, name: &str, pattern: &str, tries: u32) -> String {
    let drawing = drawn(&format!("x:topic; x -[{pattern}]-> q"));
    let mut answer = Answer::blank(2);
    (answer.name, answer.attempts[0]) = (name.into(), Attempt::Drew(drawing.clone()));
    answer.efforts[0] = Effort {
        tries,
        shown: name == "Sam",
        right: true,
    };
    if tries == 1 {
        answer.attempts[1] = Attempt::Marked(vec!["q".into()]);
    }
    format!(
        "https://example.org/play/{}",
        to_link(&exercise.answered(&answer, &drawing))
    )
}

fn mark(exercise: &Exercise, text: &str) -> Json {
    let commands = json!([{"add": to_link(&exercise.blank())}, {"add": text}, {"csv": true}]);
    ask(json!({"mark": {"commands": commands}}))
}

/// Each row's name, score and results.
fn rows(reply: &Json) -> Vec<String> {
    let line = |row: &Json| {
        let cells = [
            &row["name"],
            &row["score"],
            &row["cells"][0][1],
            &row["cells"][1][1],
        ];
        cells.map(|it| it.as_str().unwrap()).join(" | ")
    };
    reply["sheet"]["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

#[test]
fn a_class_is_regraded_and_nothing_is_dropped() {
    let own = exercise("Guess");
    let (sealed, other) = (seal(&own).unwrap(), exercise("Another"));
    let ann = answer(&sealed, "Ann", "#.light", 1);
    let links = [
        answer(&own, "cy", "#", 1),
        ann.clone(),
        answer(&sealed, "Bo", "#.#.light", 3),
        answer(&sealed, "Di", "#", 2),
        answer(&own, "Sam", "#.light", 2),
        ann.clone(),
        ann[..ann.len() - 40].into(),
        answer(&other, "Ed", "#.light", 1),
        to_link(&own.blank()),
        to_link(&drawn("q")),
    ];
    let mail = |(at, link)| format!("From: pupil{at}@example.org\n\nHere: {link}\nThanks.\n\n");
    let reply = mark(
        &own,
        &links.iter().enumerate().map(mail).collect::<String>(),
    );
    let expected = [
        "Ann | 2 of 2 | right first time | right first time",
        "Bo | 1 of 2 | right after 3 tries | not done",
        "cy | 1 of 2 | wrong | right first time",
        "Di | 0 of 2 | wrong | not done",
        "Sam | 0 of 2 | solution shown | not done",
    ];
    assert_eq!(rows(&reply), expected);
    let commonest = &reply["sheet"]["mistakes"][0];
    assert_eq!(commonest["students"], "2 students");
    assert_eq!(commonest["answer"], "Has `#` from `x` to `q`.");
    assert!(
        commonest["why"]
            .as_str()
            .unwrap()
            .starts_with("It also lets `house.garage.door`")
    );

    let unmarked = reply["sheet"]["unmarked"].as_array().unwrap();
    let causes = [
        "duplicate of the answer of `Ann`",
        "This link is",
        "answered by `Ed`",
        "no answer in it",
        "plain drawing",
    ];
    assert_eq!(unmarked.len(), causes.len());
    for (at, (entry, cause)) in unmarked.iter().zip(causes).enumerate() {
        assert!(entry["why"].as_str().unwrap().contains(cause), "{entry}");
        assert!(
            entry["from"]
                .as_str()
                .unwrap()
                .starts_with(&format!("pupil{}@", at + 5))
        );
    }

    let kept = &reply["kept"];
    assert!(!kept.as_str().unwrap().contains("Thanks"));
    assert_eq!(
        ask(json!({"mark": {"kept": kept}}))["sheet"],
        reply["sheet"]
    );
    let without = ask(json!({"mark": {"kept": kept, "commands": [{"remove": 0}]}}));
    assert_eq!(rows(&without).len(), 4);
    let opened = ask(json!({"open": {"kept": kept, "entry": 1}}));
    let (shown, answer) = by_link(
        &from_link(opened["link"].as_str().unwrap())
            .unwrap()
            .document,
    );
    assert!(!shown.lesson.has_solutions() && &*answer.unwrap().name == "Ann");
}

#[test]
fn goals_that_a_student_has_rewritten_under_the_same_code_do_not_count() {
    let own = exercise("Guess");
    let mut source = Json::clone(&seal(&own).unwrap().lesson.source);
    (source["steps"][0]["goals"], source["sealed"]) = (json!([{"keep": []}]), 0.into());
    source["sealed"] = (answer::checksum(&source) ^ answer::checksum(&own.lesson.source)).into();
    let (easier, _) = by_link(&answer::carrying(&Document::default(), source));
    assert!(easier.code == own.code && passes(&easier, "x:topic; q"));
    assert_eq!(
        rows(&mark(&own, &answer(&easier, "Fay", "#", 2))),
        ["Fay | 0 of 2 | wrong | not done"]
    );
}

#[test]
fn links_are_found_as_mail_and_spreadsheets_pass_them_on() {
    let own = exercise("Guess");
    let [ann, bo] = ["Ann", "Bo"].map(|name| answer(&own, name, "#.light", 1));
    let wrapped = |link: &str, gap: &str| {
        let lines: Vec<_> = link
            .as_bytes()
            .chunks(75)
            .map(|it| str::from_utf8(it).unwrap())
            .collect();
        lines.join(gap)
    };
    let clean = rows(&mark(&own, &format!("{ann}\n{bo}")));
    assert_eq!(clean.len(), 2);
    for text in [
        format!("\u{feff}name,link\r\nAnn,\"{ann}\"\r\nBo,\"{bo}\"\r\n"),
        format!("Ann\t{ann}\rBo\t{bo}\r"),
        format!("{ann} {bo}"),
        format!("{}\r\n\r\n{}", wrapped(&ann, "=\r\n"), wrapped(&bo, "\n> ")),
        format!(
            "<a href=\"{ann}\">mine</a> https://safe.example/?url={}&x=1",
            bo.replace('#', "%23")
        ),
    ] {
        assert_eq!(rows(&mark(&own, &text)), clean, "{text}");
    }
    let file = saved::to_pretty_text(&from_link(&ann).unwrap().document);
    assert_eq!(rows(&mark(&own, &file)), clean[..1]);
    assert!(
        mark(&own, "No link.")["sheet"]["unmarked"]
            .to_string()
            .contains("no link in it")
    );
}

#[test]
fn an_answer_cannot_stand_in_for_the_exercise() {
    let commands = json!([{"add": answer(&exercise("Guess"), "Ann", "#", 1)}]);
    let reply = ask(json!({"mark": {"kept": "[", "commands": commands}}));
    assert!(reply["sheet"].is_null() && reply["problem"].to_string().contains("your own exercise"));
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let own = exercise("Guess");
    let names = ["=1+1", "+1", "-1", "@SUM(A1)", "007", "Zoë \"Z\", jr"];
    let links = names.map(|name| answer(&own, name, "#.light", 1));
    let reply = mark(&own, &links.join("\n"));
    let csv = reply["csv"].as_str().unwrap();
    assert!(csv.starts_with("\u{feff}\"Name\"") && csv.contains("tries as the student reports"));
    for cell in [
        "'=1+1",
        "'+1",
        "'-1",
        "'@SUM(A1)",
        "'007",
        "Zoë \"\"Z\"\", jr",
    ] {
        assert!(
            csv.contains(&format!("\r\n\"{cell}\",2,2,\"right first time\"")),
            "{csv}"
        );
    }
}
