//! A broker's "no".

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// The AMQP reply code or, for a policy, the HTTP status.
    pub code: u16,
    /// A sentence for users.
    pub reason: String,
}

impl Refusal {
    pub fn bad_policy(reason: String) -> Self {
        Self { code: 400, reason }
    }

    pub fn access(reason: String) -> Self {
        Self { code: 403, reason }
    }

    pub fn not_found(noun: &str, name: &str) -> Self {
        let reason = format!("There is no {noun} named {}.", code(name));
        Self { code: 404, reason }
    }

    pub fn not_implemented(reason: String) -> Self {
        Self { code: 540, reason }
    }

    /// Of a policy, this means that the model cannot read it, and a broker may well take it.
    pub fn is_not_implemented(&self) -> bool {
        self.code == 540
    }

    pub fn locked(reason: String) -> Self {
        Self { code: 405, reason }
    }

    /// Any other refusal of an AMQP method closes only its channel.
    pub fn closes_connection(&self) -> bool {
        self.code >= 540
    }

    /// How RabbitMQ refuses what it has withdrawn.
    pub fn internal(reason: String) -> Self {
        Self { code: 541, reason }
    }

    pub fn precondition(reason: String) -> Self {
        Self { code: 406, reason }
    }
}

impl From<Refusal> for String {
    fn from(refusal: Refusal) -> Self {
        refusal.reason
    }
}

/// Marks a name or key as code within a sentence, and makes an empty one visible.
/// A backtick inside it is shown as a look-alike, so that it cannot end the span.
pub fn code(text: &str) -> String {
    match text {
        "" => "`\"\"`".into(),
        _ => format!("`{}`", text.replace('`', "\u{2cb}")),
    }
}
