use serde_json::{Value as Json, json};

use super::CourseAction::*;
use super::StepAction::*;
use super::*;
use crate::broker::ExchangeType;
use crate::document::link::{from_link, to_link};
use crate::editor::edit::Edit;

use crate::lesson::tests::load;
use crate::lesson::{Activity, catalogue, teacher};
use crate::testing::draw;

const TOPIC: &str = include_str!("../../www/lessons/topic.json");

struct User {
    editor: Editor,
    course: Course,
}

impl User {
    fn new() -> Self {
        Self {
            editor: Editor::new(Document::default()),
            course: Course::default(),
        }
    }

    fn apply(&mut self, action: Action) -> Result<(), String> {
        self.course.relay(&mut self.editor, action)
    }

    fn tick(&mut self, millis: f64) {
        self.course.tick(&mut self.editor, millis);
    }

    fn document(&self) -> &Rc<Document> {
        self.editor.document()
    }

    fn shared_document(&self) -> Rc<Document> {
        self.course.shared_document(&self.editor)
    }
}

fn act(user: &mut User, action: CourseAction) {
    user.course.apply(&mut user.editor, action).unwrap();
}

fn session(user: &User) -> &Session {
    user.course.session.as_ref().unwrap()
}

fn begin(user: &mut User) {
    let lesson = Rc::new(Lesson::from_text(TOPIC).unwrap());
    act(user, Begin("topic".into(), lesson));
}

fn at_step(step: usize) -> User {
    let mut user = User::new();
    begin(&mut user);
    act(&mut user, Step(GoTo(step)));
    user
}

fn let_it_play(user: &mut User) {
    (0..400).for_each(|_| user.tick(250.0));
}

fn rekey(user: &mut User, queue: &str, key: &str) {
    let drawing = user.document();
    let queue = drawing.queue_named(queue).unwrap();
    let mut bindings = drawing.bindings.iter();
    let id = *bindings.find(|(_, it)| it.destination == queue).unwrap().0;

    user.apply(Action::Edit(Edit::BindingKey(id, key.into())))
        .unwrap();
}

fn enqueued(user: &User, queue: &str) -> u64 {
    let id = user.document().queue_named(queue).unwrap();
    user.editor.running().queue(id).enqueued
}

fn through_a_link(user: &User) -> User {
    let document = from_link(&to_link(&user.shared_document()))
        .unwrap()
        .document;
    let mut other = User::new();
    other.apply(Action::Open(document)).unwrap();
    other
}

#[test]
fn a_watch_is_done_once_it_has_played_and_a_lesson_resumes_after_it() {
    let mut user = at_step(0);
    assert!(!user.course.keeps_drawing());
    act(&mut user, Step(Submit));
    user.tick(100.0);
    assert!(!session(&user).has_played_out(&user.editor) && !session(&user).done[0]);
    let_it_play(&mut user);
    assert_eq!(enqueued(&user, "lights"), 1);

    let mut later = User::new();
    act(&mut later, Remember(user.course.progress.clone()));
    begin(&mut later);
    assert_eq!(session(&later).at, 1);
    later.apply(Action::Open(draw("q"))).unwrap();
    assert!(later.course.keeps_drawing() && later.course.title().is_none());
}

#[test]
fn a_prediction_is_marked_by_clicking_and_played_on_its_own_drawing() {
    let mut user = at_step(2);
    let garage = user.document().queue_named("garage").unwrap();
    user.apply(Action::Activate(garage)).unwrap();
    assert!(user.editor.selection.is_empty() && user.editor.hides_preview());
    assert_eq!(
        user.course.node_class(&user.editor, garage),
        Some("markable marked")
    );
    rekey(&mut user, "garage", "#");
    act(&mut user, Step(Submit));
    let_it_play(&mut user);
    assert_eq!(
        user.course.node_class(&user.editor, garage),
        Some("guess-wrong")
    );
    assert_eq!(enqueued(&user, "garage"), 0);
    assert!(!user.editor.hides_preview());
}

#[test]
fn a_failure_plays_its_message_and_is_outdated_by_the_next_edit() {
    let mut user = at_step(4);
    rekey(&mut user, "lights", "#");
    act(&mut user, Step(Submit));
    let_it_play(&mut user);
    let Feedback::Failed(failure) = &session(&user).feedback else {
        panic!("`#` is wrong");
    };
    let expected = "Yours also lets `house.garage.door` through to the queue `lights`.";
    assert_eq!(failure.message, expected);
    assert_eq!(enqueued(&user, "lights"), 1);
    assert!(!session(&user).is_outdated());
    rekey(&mut user, "lights", "#.light");
    assert!(matches!(session(&user).feedback, Feedback::Failed(_)));
    assert!(session(&user).is_outdated());
    act(&mut user, Step(Submit));
    assert!(user.course.progress.is_done("topic", 4));
}

#[test]
fn a_learner_who_edits_the_publish_bar_is_sent_to_the_producer() {
    let lesson = Lesson::from_text(include_str!("../../www/lessons/unroutable.json"));
    let mut user = User::new();
    act(
        &mut user,
        Begin("unroutable".into(), lesson.unwrap().into()),
    );
    act(&mut user, Step(GoTo(1)));
    for mandatory in [false, true] {
        user.editor.composer.draft.mandatory = mandatory;
        act(&mut user, Step(Submit));
        let Feedback::Failed(failure) = &session(&user).feedback else {
            panic!("the message of `app` is as it was");
        };
        assert_eq!(failure.message.contains("select `app`"), mandatory);
    }
}

#[test]
fn hints_come_singly_and_then_a_solution_that_can_be_undone() {
    let mut user = at_step(4);
    let start = user.document().clone();
    for shown in [1, 2] {
        act(&mut user, Step(Hint));
        assert_eq!(
            (session(&user).hints_shown, user.document()),
            (shown, &start)
        );
    }
    act(&mut user, Step(Hint));
    assert_eq!(session(&user).feedback, Feedback::Passed);
    user.apply(Action::Undo).unwrap();
    assert_eq!(
        (user.document(), &session(&user).feedback),
        (&start, &Feedback::None)
    );
}

#[test]
fn practice_counts_right_answers_in_a_row() {
    let mut user = User::new();
    let kind = ExchangeType::Topic;
    act(&mut user, Practise(Practice { kind, seed: 3 }));
    for (right, expected) in [(true, 1), (true, 2), (false, 0), (true, 1)] {
        let step = session(&user).step().clone();
        let Activity::Predict(question) = &step.activity else {
            panic!("practice only asks");
        };
        for outcome in question.judge(&step.drawing, &[]).unwrap() {
            if outcome.happened == right {
                user.apply(Action::Activate(outcome.id)).unwrap();
            }
        }
        act(&mut user, Step(Submit));
        act(&mut user, Step(Submit));
        act(&mut user, Next);
        let source = &session(&user).source;
        assert!(matches!(source, Material::Practice { streak, .. } if *streak == expected));
    }
    assert_eq!(user.course.progress.best_streak("practice-topic"), 2);
}

#[test]
fn a_result_says_what_happened_and_outlasts_the_tab() {
    let mut user = at_step(1);
    act(&mut user, Step(Submit));
    act(&mut user, Step(GoTo(2)));
    act(&mut user, Step(Submit));
    act(&mut user, Step(GoTo(3)));
    // Neither the drawing as it was given nor the same one again is a try.
    act(&mut user, Step(Submit));
    for key in ["house.garage.*.#", "house.garage.#"] {
        rekey(&mut user, "garage", key);
        act(&mut user, Step(Submit));
        act(&mut user, Step(Submit));
    }
    act(&mut user, Step(GoTo(4)));
    (0..3).for_each(|_| act(&mut user, Step(Hint)));

    let mut later = User::new();
    act(&mut later, Remember(user.course.progress.clone()));
    begin(&mut later);
    let expected = [
        "",
        "wrong",
        "right first time",
        "right after 2 tries",
        "solution shown",
        "not done",
    ];
    for user in [user, later] {
        let said = |at| {
            session(&user)
                .standing(at)
                .map(|it| it.words())
                .unwrap_or_default()
        };
        assert_eq!(Vec::from_iter((0..6).map(said)), expected);
    }
}

#[test]
fn a_clicker_alone_takes_a_lesson_to_its_end() {
    let mut user = at_step(0);
    (0..18).for_each(|_| act(&mut user, Advance));
    assert!(session(&user).at == 6 && session(&user).is_settled(&user.editor));
}

#[test]
fn a_step_offers_only_the_tools_that_it_needs() {
    let mut user = User::new();
    assert!(user.course.offers("exchange"));
    act(&mut user, Begin("default".into(), load("default").into()));
    let offered = |user: &User| {
        let all = [
            "exchange", "queue", "consumer", "publish", "inspect", "why", "log",
        ];
        Vec::from_iter(all.into_iter().filter(|tool| user.course.offers(tool)))
    };
    assert_eq!(offered(&user), ["why"]);
    act(&mut user, Step(GoTo(4)));
    assert_eq!(offered(&user), ["queue", "inspect", "why"]);
    act(&mut user, Step(AllTools(true)));
    assert_eq!(offered(&user).len(), 7);
}

fn author(user: &mut User, action: AuthorAction) {
    act(user, Author(action));
}

fn write(user: &mut User, path: &str, change: Change) {
    author(
        user,
        AuthorAction::Change(path.split('/').map(String::from).collect(), change),
    );
}

/// Does what the page has the tools module do, and gives the problems.
fn review(user: &mut User) -> String {
    let authoring = user.course.authoring.as_ref().unwrap();
    let (request, revision) = (json!({"review": authoring.to_json()}), authoring.revision);
    let reply: Json = serde_json::from_str(&teacher::run(&request.to_string()).unwrap()).unwrap();
    author(user, AuthorAction::Reviewed(revision, reply.clone().into()));
    reply["problems"].to_string()
}

#[test]
fn every_lesson_of_the_course_can_be_copied_whole() {
    for listing in catalogue() {
        let (mut teacher, lesson) = (User::new(), Rc::new(load(&listing.name)));
        author(&mut teacher, AuthorAction::Start(Some(lesson.clone())));
        let mut reloaded = User::new();
        act(
            &mut reloaded,
            ResumeAuthoring(teacher.course.making().unwrap().into(), None),
        );
        assert_eq!(review(&mut reloaded), "[]", "{}", listing.name);
        assert!(
            session(&through_a_link(&reloaded)).lesson.steps == lesson.steps,
            "{}",
            listing.name
        );
    }
}

#[test]
fn steps_are_reordered_deleted_and_brought_back_and_share_their_drawing() {
    let mut teacher = User::new();
    teacher
        .apply(Action::Open(draw("x:topic; x -[a]-> q")))
        .unwrap();
    author(&mut teacher, AuthorAction::Start(None));
    write(&mut teacher, "text", Change::Set("One".into()));
    author(&mut teacher, AuthorAction::Add("watch"));
    write(&mut teacher, "text", Change::Set("Two".into()));
    for millis in [1, 2, 3] {
        write(
            &mut teacher,
            "script",
            Change::Append(json!({"wait": millis})),
        );
    }
    write(&mut teacher, "script/2", Change::Raise);
    write(&mut teacher, "script/0", Change::Set(Json::Null));
    write(&mut teacher, "script/7/wait", Change::Set(9.into()));
    for action in [
        AuthorAction::MoveTo(0),
        AuthorAction::Delete,
        AuthorAction::Undelete,
    ] {
        author(&mut teacher, action);
    }
    rekey(&mut teacher, "q", "b");
    author(&mut teacher, AuthorAction::Preview);
    assert!(
        teacher.course.session.is_none(),
        "the preview waits for the review"
    );
    assert_eq!(review(&mut teacher), "[]");
    let lesson = &session(&teacher).lesson;
    assert!(lesson.steps.iter().map(|it| &*it.text).eq(["Two", "One"]));
    assert_eq!(
        lesson.source["steps"][0]["script"],
        json!([{"wait": 3}, {"wait": 2}])
    );
    assert!(
        lesson.steps[1]
            .drawing
            .bindings
            .values()
            .all(|it| &*it.key == "b")
    );
}

#[test]
fn an_exercise_goes_from_teacher_to_learner_and_back() {
    let working = draw("x:topic; x -[#.light]-> q; app >> x a.light; app >> x a.door");
    let mut teacher = User::new();
    teacher.apply(Action::Open(working.clone())).unwrap();
    author(&mut teacher, AuthorAction::Start(None));
    write(&mut teacher, "text", Change::Set("Only lights.".into()));
    assert!(review(&mut teacher).contains("already solved"));
    rekey(&mut teacher, "q", "#.lights");
    assert!(!teacher.course.keeps_drawing());
    assert_eq!(review(&mut teacher), "[]");
    author(&mut teacher, AuthorAction::Preview);
    rekey(&mut teacher, "q", "tried");

    let mut learner = through_a_link(&teacher);
    assert!(session(&learner).review.is_none());
    let keys = learner.document().bindings.values().map(|it| &*it.key);
    assert!(keys.eq(["#.lights"]));
    act(&mut learner, Step(Hint));
    assert_eq!(
        session(&learner).feedback,
        Feedback::None,
        "the solution is withheld"
    );
    for (key, result) in [("#", "wrong"), ("*.light", "right after 2 tries")] {
        rekey(&mut learner, "q", key);
        act(&mut learner, Step(Submit));
        let marker = through_a_link(&learner);
        assert_eq!(session(&marker).standing(0).unwrap().words(), result);
        assert_eq!(marker.document(), learner.document());
    }
    rekey(&mut learner, "q", "spoilt");
    assert!(!session(&learner).standing(0).unwrap().is_right());
    let mut reloaded = through_a_link(&learner);
    act(&mut reloaded, Step(CarryOn));
    assert!(session(&reloaded).review.is_none());
    assert_eq!(session(&reloaded).feedback, Feedback::None);
    act(&mut learner, Step(Sign("Learner".into())));
    let mut marker = through_a_link(&learner);
    act(&mut marker, Step(CarryOn));
    assert!(session(&marker).review.is_some());

    author(&mut teacher, AuthorAction::Stop);
    assert!(teacher.course.keeps_drawing() && **teacher.document() == working);
}

#[test]
fn a_drawing_with_an_unreadable_exercise_still_opens_and_keeps_it() {
    let mut drawing = draw("q");
    drawing.exercise = Some(Rc::new(serde_json::json!({"amqp_lesson": 3})));
    let mut user = User::new();
    user.apply(Action::Open(drawing.clone())).unwrap();
    assert!(
        user.editor
            .screen
            .notice
            .as_ref()
            .unwrap()
            .text
            .contains("newer")
    );
    assert_eq!(*user.shared_document(), drawing);
}

#[test]
fn an_answer_in_the_open_prompt_is_the_one_that_is_graded() {
    let mut user = at_step(3);
    let mut bindings = user.document().bindings.iter();
    let id = *bindings.find(|it| &*it.1.key == "*.garage.*").unwrap().0;
    let answer = crate::editor::PromptEdit::Key("*.garage.#".into());
    for action in [
        Action::SelectBinding(id),
        Action::Rename,
        Action::Fill(answer),
    ] {
        user.apply(action).unwrap();
    }
    act(&mut user, Step(Submit));
    assert_eq!(session(&user).feedback, Feedback::Passed);
}
