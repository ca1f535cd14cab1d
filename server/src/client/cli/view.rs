//! Replies as people read them.

use std::collections::HashMap;

use chrono::{DateTime, Local};
use serde_json::Value;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::terminal::harmless;
use crate::client::api::plain;

const WIDEST_CELL: usize = 100;

/// Each is `field` or `label=field`. Dots lead into objects and lists, and `a|b` takes the first that has a value.
///
/// A field's name says how it is shown: `…Cents` and `…Micros` as dollars, `…At` as local time, and `…AgentId` as the
/// agent's name. `--quiet` prints the first column.
pub type Columns = &'static [&'static str];

/// By id.
pub type AgentNames = HashMap<String, String>;

#[derive(Clone, Copy)]
pub enum View {
    Done,
    Fields(Columns),
    Thread(Columns),
    Text(&'static str),
}

impl View {
    pub fn render(self, reply: &Value, names: &AgentNames) -> String {
        match (self, reply) {
            (Self::Done, _) => "Done.".into(),
            (Self::Text(field), _) => plain(&pick(reply, field)),
            (_, Value::Array(rows)) if rows.is_empty() => "None.".into(),
            (Self::Fields(columns), Value::Array(rows)) => table(columns, rows, names),
            (Self::Thread(columns), Value::Array(rows)) => {
                rows.iter().rev().map(|row| record(columns, row, names)).collect::<Vec<_>>().join("\n")
            }
            (Self::Fields(columns) | Self::Thread(columns), _) => record(columns, reply, names),
        }
    }

    /// A line for each record, with what another command can name it by.
    pub fn handles(self, reply: &Value) -> String {
        match self {
            Self::Done => String::new(),
            Self::Text(field) => plain(&pick(reply, field)),
            Self::Fields(columns) | Self::Thread(columns) => {
                rows(reply).iter().map(|row| one_line(&plain(&pick(row, parts(columns[0]).1))) + "\n").collect()
            }
        }
    }

    pub fn names_agents(self, reply: &Value) -> bool {
        let (Self::Fields(columns) | Self::Thread(columns)) = self else { return false };
        let mut fields = columns.iter().flat_map(|column| parts(column).1.split('|')).filter(|field| is_agent(field));
        fields.any(|field| rows(reply).iter().any(|row| !pick(row, field).is_null()))
    }
}

pub fn rows(reply: &Value) -> &[Value] {
    reply.as_array().map_or(std::slice::from_ref(reply), Vec::as_slice)
}

/// One column of a record, as text.
pub fn cell(row: &Value, column: &str, names: &AgentNames) -> String {
    let mut choices = parts(column).1.split('|').map(|field| (field, pick(row, field)));
    let Some((field, value)) = choices.find(|(_, value)| !value.is_null()) else { return String::new() };
    let is_time = field.ends_with("At") || ["since", "windowStart", "windowEnd"].contains(&field);
    let is_cents = field.ends_with("Cents") || field == "amount" || field.ends_with("Amount");
    match (&value, value.as_f64()) {
        (_, Some(micros)) if field.ends_with("Micros") => dollars(micros / 1e6),
        (_, Some(0.0)) if ["budgetMonthlyCents", "budgetCents"].contains(&field) => "none".into(),
        (_, Some(cents)) if is_cents => dollars(cents / 1e2),
        (_, Some(percent)) if field.ends_with("Percent") => format!("{percent:.0}%"),
        (Value::Bool(is_so), _) => if *is_so { "yes" } else { "no" }.into(),
        (Value::String(id), _) if is_agent(field) => names.get(id).unwrap_or(id).clone(),
        (Value::String(time), _) if is_time => DateTime::parse_from_rfc3339(time)
            .map_or_else(|_| time.clone(), |time| time.with_timezone(&Local).format("%F %R").to_string()),
        (Value::Array(ids), _) if is_agent(field) => {
            ids.iter().map(plain).map(|id| names.get(&id).cloned().unwrap_or(id)).collect::<Vec<_>>().join(", ")
        }
        (Value::Array(items), _) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        (Value::Object(fields), _) if fields.is_empty() => String::new(),
        (Value::Object(_), _) => format!("{value:#}"),
        _ => plain(&value),
    }
}

/// Fits any text in a row, so that it cannot pass for another row.
pub fn one_line(text: &str) -> String {
    harmless(&text.split(['\n', '\r', '\t']).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" "))
}

fn table(columns: Columns, rows: &[Value], names: &AgentNames) -> String {
    let mut lines = vec![columns.iter().map(|column| parts(column).0.to_uppercase()).collect::<Vec<_>>()];
    lines
        .extend(rows.iter().map(|row| columns.iter().map(|column| cut(&cell(row, column, names))).collect::<Vec<_>>()));
    let width = |index: usize| lines.iter().map(|line| line[index].width()).max().unwrap_or_default();
    let widths: Vec<_> = (0..columns.len()).map(width).collect();
    let join = |line: &Vec<String>| {
        let padded = line.iter().zip(&widths).map(|(text, width)| text.clone() + &" ".repeat(width + 2 - text.width()));
        padded.collect::<String>().trim_end().to_owned() + "\n"
    };
    lines.iter().map(join).collect()
}

/// Further lines of a value are indented, so that none can pass for a field.
fn record(columns: Columns, row: &Value, names: &AgentNames) -> String {
    let fields = columns.iter().map(|column| (parts(column).0, cell(row, column, names)));
    let fields: Vec<_> = fields.filter(|(_, text)| !text.is_empty()).collect();
    let width = fields.iter().map(|(label, _)| label.len() + 2).max().unwrap_or_default();
    let indented = |text: &str| text.trim_end().lines().collect::<Vec<_>>().join(&format!("\n{:width$}", ""));
    fields.iter().map(|(label, text)| format!("{label:width$}{}\n", indented(text))).collect()
}

fn cut(text: &str) -> String {
    let (line, mut width) = (one_line(text), 0);
    let fits = |character: &char| {
        width += character.width().unwrap_or_default();
        width < WIDEST_CELL
    };
    if line.width() <= WIDEST_CELL { line } else { line.chars().take_while(fits).chain(['…']).collect() }
}

/// The label, and the field.
pub fn parts(column: &str) -> (&str, &str) {
    column.split_once('=').unwrap_or((column, column))
}

fn pick(value: &Value, field: &str) -> Value {
    match (value, field.split_once('.')) {
        (Value::Array(items), _) => items.iter().map(|item| pick(item, field)).collect(),
        (_, Some((outer, inner))) => pick(&value[outer], inner),
        (_, None) => value[field].clone(),
    }
}

fn is_agent(field: &str) -> bool {
    field.ends_with("AgentId") || ["agentId", "actorId", "reportsTo", "workerAgentIds"].contains(&field)
}

/// A spend of less than a cent is not shown as none.
fn dollars(amount: f64) -> String {
    if amount > 0.0 && amount < 0.01 { format!("${amount:.4}") } else { format!("${amount:.2}") }
}
