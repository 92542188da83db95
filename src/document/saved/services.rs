//! The saved form of what a consumer publishes, and of when it gives up. Both need version 2.

use serde_json::{Value as Json, json};

use super::ReadError;
use super::fields::Fields;
use super::repair::Repairs;
use super::write::Object;
use crate::document::limits;
use crate::document::service::{GiveUp, Publish, SAME_BODY, When};

pub fn read_publishes(
    consumer: &mut Fields,
    repairs: &mut Repairs,
) -> Result<Vec<Publish>, ReadError> {
    let mut publishes = Vec::new();
    for json in consumer.list("publishes", limits::PUBLISHES)? {
        let place = format!("publish {} of {}", publishes.len() + 1, consumer.place);
        let mut fields = Fields::new(json, place)?;
        let when = fields.word("on", &When::ALL.map(When::name))?;
        let mut publish = Publish {
            when: when.and_then(When::from_name).unwrap_or_default(),
            reply: fields.flag("reply", false)?,
            body: fields.text("body", SAME_BODY)?,
            headers: fields.table("headers")?,
            ..Publish::to("", "")
        };
        if publish.body.len() > limits::BUILT_BODY_BYTES {
            let most = format!("at most {} bytes", limits::BUILT_BODY_BYTES);
            return Err(fields.must_be("body", &most));
        }
        if !publish.reply {
            publish.exchange = fields.short_text("exchange", "")?;
            publish.key = fields.short_text("routing_key", "")?;
        }
        fields.finish(repairs);
        publishes.push(publish);
    }
    Ok(publishes)
}

pub fn read_give_up(
    consumer: &mut Fields,
    repairs: &mut Repairs,
) -> Result<Option<GiveUp>, ReadError> {
    let Some(json) = consumer.get("give_up") else {
        return Ok(None);
    };
    let mut fields = Fields::new(json, format!("the `give_up` of {}", consumer.place))?;
    let after = fields.whole_within("after", 1, limits::ATTEMPTS.into())?;
    let give_up = GiveUp {
        after: after.ok_or_else(|| fields.missing("after"))? as u32,
        queue: fields.short_text("queue", "")?,
    };
    fields.finish(repairs);
    Ok(Some(give_up))
}

pub fn write_publish(publish: &Publish) -> Json {
    let Publish {
        when,
        reply,
        exchange,
        key,
        body,
        headers,
    } = publish;
    let mut out = Object::default();
    out.text("on", when.name(), When::Success.name());
    out.flag("reply", *reply, false);
    out.text("exchange", exchange, "");
    out.text("routing_key", key, "");
    out.text("body", body, SAME_BODY);
    out.table("headers", headers);
    out.done()
}

pub fn write_give_up(GiveUp { after, queue }: &GiveUp) -> Json {
    json!({"after": after, "queue": **queue})
}
