//! Erasing a text, such as a pasted secret, from all that a company has stored, its log included.

use std::collections::BTreeMap;

use base64::{Engine, prelude::BASE64_STANDARD};

use crate::{
    domain::{bindings, issues::search, prelude::*, snapshots::tables},
    store::{Row, Table, digest_of_details},
};

const MARK: &str = "[erased]";
/// A shorter text, or one that is in more rows, is more likely a common word than a secret.
const SHORTEST: usize = 8;
const MOST_ROWS: usize = 5000;

#[apply(input)]
pub struct ErasureRequest {
    /// Exactly as it was written, and at least 8 characters. It is not stored.
    pub text: SecretValue,
}

#[derive(serde::Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Erasure {
    /// How many rows of each table held the text.
    pub rows: BTreeMap<String, usize>,
    /// The log's rows that were changed, by `seq`, each with the SHA-256 of its details as they are now.
    #[schema(value_type = HashMap<String, String>)]
    pub digests: BTreeMap<i64, String>,
}

impl ErasureRequest {
    /// The text to erase. A line break that came along with it would keep it from being found.
    pub fn text(&self) -> Result<&str> {
        let text = self.text.trim();
        let too_short = || Error::invalid("text", format!("must have at least {SHORTEST} characters"));
        Some(text).filter(|text| text.chars().count() >= SHORTEST).ok_or_else(too_short)
    }
}

/// How `text` is spelt inside a JSON string.
pub fn escaped(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

pub async fn erase(tx: &mut Tx, text: &str) -> Result<Erasure> {
    let mut erasure = Erasure { rows: BTreeMap::new(), digests: BTreeMap::new() };
    let spellings = [text.to_owned(), escaped(text)];
    for table in tables::carried().into_iter().chain([
        Table::of::<delivery::Entity>(),
        Table::of::<attention_mark::Entity>(),
        Table::of::<plugin_state::Entity>(),
        Table::of::<plugin_entity::Entity>(),
    ]) {
        let mut found = Vec::new();
        let mut collect = |row| {
            found.push(row);
            let problem = format!("The text is in more than {MOST_ROWS} rows of `{}`. Give more of it.", table.name);
            if found.len() > MOST_ROWS { Err(Error::broken_rule("too_common", problem)) } else { Ok(()) }
        };
        table.for_each(tx, tx.company_id, &spellings, &mut collect).await?;
        for before in found {
            let mut after = if table.name == tables::LOG {
                from_log(&table, &before, text, &mut erasure)?
            } else {
                without(&before, table.text_columns(), text)
            };
            if after != before {
                from_sealed_copies(tx, &mut after, text)?;
                table.update(tx, &after).await.map_err(|error| error.in_field("text"))?;
                search::index_row(tx, &table, &after)?;
                *erasure.rows.entry(table.name.to_owned()).or_default() += 1;
            }
        }
    }
    // Each holds a reply, which may hold the text.
    tx.execute(idempotency_key::Entity::delete_many().filter(idempotency_key::Column::CompanyId.eq(tx.company_id)))
        .await?;
    tx.record(Action::CompanyTextErased, &tx.load::<company::Model>(tx.company_id).await?, json!(erasure))?;
    Ok(erasure)
}

/// The row keeps the digest that its hash covers, and the erasure's own row vouches for what it says now.
fn from_log(table: &Table, before: &Row, text: &str, erasure: &mut Erasure) -> Result<Row> {
    let (old, mut after) = (table.decode::<activity::Model>(before)?, without(before, ["details"], text));
    if old.action == Action::CompanyTextErased || after == *before {
        return Ok(before.clone());
    }
    after["erased_digest"] = old.erased_digest.clone().unwrap_or_else(|| digest_of_details(&old)).into();
    erasure.digests.insert(old.seq, digest_of_details(&table.decode(&after)?));
    Ok(after)
}

/// What is shown of a config or a payload is made from its encrypted copy, which would bring the text back.
fn from_sealed_copies(db: &Db, row: &mut Row, text: &str) -> Result<()> {
    fn clean(value: &mut Value, text: &str) {
        match value {
            Value::String(held) => *held = held.replace(text, MARK),
            Value::Array(items) => items.iter_mut().for_each(|item| clean(item, text)),
            // A variable or a header is where a secret belongs.
            Value::Object(fields) => {
                let shown = fields.iter_mut().filter(|(key, _)| !bindings::CONFIG_KEYS.contains(&key.as_str()));
                shown.for_each(|(_, field)| clean(field, text));
            }
            _ => {}
        }
    }
    for column in ["sealed_config", "sealed_fallback", "sealed_payload"] {
        if let Some(Value::String(stored)) = row.get_mut(column) {
            let mut copy = db.vault().unseal(&Sealed(BASE64_STANDARD.decode(&stored).map_err(Error::internal)?))?;
            clean(&mut copy, text);
            *stored = BASE64_STANDARD.encode(db.vault().seal(&copy)?.0);
        }
    }
    Ok(())
}

fn without(row: &Row, columns: impl IntoIterator<Item = &'static str>, text: &str) -> Row {
    let mut row = row.clone();
    for column in columns {
        if let Some(Value::String(stored)) = row.get_mut(column) {
            *stored = stored.replace(text, MARK).replace(&escaped(text), MARK);
        }
    }
    row
}
