//! Forgiving access to what a package says about one thing. What cannot be understood is left out, with a warning.

use std::cell::RefCell;

use serde::de::DeserializeOwned;

use crate::domain::{
    packages::{invalid, manifest::PackagedBudget},
    prelude::*,
};

const LONGEST_NAME: usize = 200;
/// How far a map is searched for another spelling. No record has as many keys, and a search is made for each key.
const MOST_KEYS: usize = 200;

#[derive(Clone)]
pub struct Fields<'a> {
    /// The file that warnings name.
    pub place: &'a str,
    /// Where a key is looked for, in order.
    layers: Vec<&'a Object>,
    warnings: &'a RefCell<Vec<String>>,
}

impl<'a> Fields<'a> {
    pub fn new(place: &'a str, fields: &'a Object, warnings: &'a RefCell<Vec<String>>) -> Self {
        Self { place, layers: vec![fields], warnings }
    }

    /// The same fields, whose warnings name `place`.
    pub fn at(place: &'a str, fields: Self) -> Self {
        Self { place, ..fields }
    }

    /// Other fields of the same file.
    pub fn with(&self, fields: &'a Object) -> Self {
        Self::new(self.place, fields, self.warnings)
    }

    /// These fields, and then `other`'s.
    pub fn or(&self, other: &Self) -> Self {
        // A package with no sidecar has no name for it.
        let place = if self.place.is_empty() { other.place } else { self.place };
        Self { place, layers: [&*self.layers, &*other.layers].concat(), warnings: self.warnings }
    }

    pub fn warn(&self, problem: impl std::fmt::Display) {
        self.warnings.borrow_mut().push(format!("{}: {problem}", self.place));
    }

    pub fn value(&self, key: &str) -> Option<&'a Value> {
        self.layers.iter().find_map(|layer| look_up(layer, key).filter(|value| !value.is_null()))
    }

    /// Like [`Fields::value`], for a name that the package chose, such as a slug. Its spelling counts.
    pub fn entry(&self, name: &str) -> Option<&'a Value> {
        self.layers.iter().find_map(|layer| layer.get(name).filter(|value| !value.is_null()))
    }

    /// The fields of the map under `key`.
    pub fn within(&self, key: &str) -> Self {
        let layers = self.layers.iter().filter_map(|layer| look_up(layer, key)?.as_object()).collect();
        Self { layers, ..self.clone() }
    }

    /// The fields of the map that is the [`Fields::entry`] of this name.
    pub fn within_entry(&self, name: &str) -> Self {
        Self { layers: self.layers.iter().filter_map(|layer| layer.get(name)?.as_object()).collect(), ..self.clone() }
    }

    /// The fields of each map in the list under `key`.
    pub fn each(&self, key: &str) -> Vec<Self> {
        self.items(key).iter().filter_map(Value::as_object).map(|map| self.with(map)).collect()
    }

    pub fn to_object(&self) -> Object {
        self.layers.iter().rev().flat_map(|layer| Object::clone(layer)).filter(|(_, value)| !value.is_null()).collect()
    }

    pub fn keys(&self) -> Vec<&'a str> {
        let mut keys: Vec<_> = self.layers.iter().flat_map(|layer| layer.keys()).map(String::as_str).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// A single value counts as a list of one.
    pub fn items(&self, key: &str) -> &'a [Value] {
        match self.value(key) {
            Some(Value::Array(items)) => items,
            other => other.map(std::slice::from_ref).unwrap_or_default(),
        }
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.value(key).and_then(text_of)
    }

    /// A list of texts. `a, b` on one line is two.
    pub fn names(&self, key: &str) -> Vec<String> {
        match self.value(key) {
            Some(Value::String(line)) => line.split(',').filter_map(|name| text_of(&name.into())).collect(),
            _ => self.items(key).iter().filter_map(|item| text_of(item.get("path").unwrap_or(item))).collect(),
        }
    }

    /// Text that has to fit a name.
    pub fn short(&self, key: &str) -> Option<String> {
        self.text(key).map(|text| self.cut(key, text, LONGEST_NAME))
    }

    pub fn cut(&self, key: &str, text: String, most: usize) -> String {
        if text.chars().count() <= most {
            return text;
        }
        self.warn(format!("`{key}` is cut to {most} characters."));
        text.chars().take(most).collect::<String>().trim_end().to_owned()
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        self.or_warn(key, self.read(key))
    }

    pub fn records<T: Default + Serialize + DeserializeOwned>(&self, key: &str) -> Vec<T> {
        self.or_warn(key, self.read_records(key))
    }

    fn or_warn<T: Default>(&self, key: &str, read: serde_json::Result<T>) -> T {
        read.map_err(|error| self.warn(format!("`{key}` is left out: {:.300}.", error.to_string()))).unwrap_or_default()
    }

    /// A list of maps, whose keys are looked up like any other.
    fn read_records<T: Default + Serialize + DeserializeOwned>(&self, key: &str) -> serde_json::Result<Vec<T>> {
        let known: Object = serde_json::from_value(serde_json::to_value(T::default())?)?;
        let respelled = |given: &Value| match given.as_object() {
            Some(given) => Value::Object(
                known.keys().filter_map(|key| Some((key.clone(), look_up(given, key)?.clone()))).collect(),
            ),
            None => given.clone(),
        };
        self.items(key).iter().map(respelled).map(serde_json::from_value).collect()
    }

    /// Also takes `"20"` for a number, `yes` for `true` and `In Progress` for `in_progress`.
    fn read<T: DeserializeOwned>(&self, key: &str) -> serde_json::Result<Option<T>> {
        let Some(value) = self.value(key) else { return Ok(None) };
        let parsed = T::deserialize(value).or_else(|error| {
            let word = value.as_str().unwrap_or_default().trim().to_lowercase().replace([' ', '-'], "_");
            let meant = match word.as_str() {
                "yes" | "on" => true.into(),
                "no" | "off" => false.into(),
                _ => word.parse().unwrap_or_else(|_| Value::String(word.clone())),
            };
            T::deserialize(meant).map_err(|_| error)
        });
        parsed.map(Some)
    }

    /// One that cannot be understood is refused, since leaving it out would lift a limit.
    pub fn budgets(&self, owner: &str) -> Result<Vec<PackagedBudget>> {
        let refuse = |key: &str, error: serde_json::Error| {
            invalid(format!(
                "`{key}` of {owner:.200} cannot be read: {:.300}. Write amounts as plain numbers.",
                error.to_string()
            ))
        };
        let monthly = self.read("budgetMonthlyCents").map_err(|error| refuse("budgetMonthlyCents", error))?;
        let others: Vec<PackagedBudget> = self.read_records("budgets").map_err(|error| refuse("budgets", error))?;
        let monthly = monthly.map(|amount| PackagedBudget { amount, ..Default::default() });
        Ok(monthly.into_iter().chain(others).filter(|budget| budget.amount != 0).collect())
    }
}

/// `ReportsTo`, `reports_to` and `reports-to` are all `reportsTo`.
pub fn is_same_key(given: &str, key: &str) -> bool {
    fn letters(key: &str) -> impl Iterator<Item = u8> {
        key.bytes().filter(|byte| !b"_- ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    given.len() <= LONGEST_NAME && letters(given).eq(letters(key))
}

fn look_up<'a>(fields: &'a Object, key: &str) -> Option<&'a Value> {
    let respelled = || fields.iter().take(MOST_KEYS).find(|(given, _)| is_same_key(given, key));
    fields.get(key).or_else(|| respelled().map(|(_, value)| value))
}

pub fn text_of(value: &Value) -> Option<String> {
    let text = match value {
        Value::Null => return None,
        Value::String(text) => text.trim().to_owned(),
        Value::Array(items) => items.iter().filter_map(text_of).collect::<Vec<_>>().join(", "),
        // YAML takes a sentence with a colon in it for a map.
        Value::Object(fields) => {
            let pairs = fields.iter().map(|(key, value)| format!("{key}: {}", text_of(value).unwrap_or_default()));
            pairs.collect::<Vec<_>>().join(", ").trim().to_owned()
        }
        other => other.to_string(),
    };
    Some(text).filter(|text| !text.is_empty())
}
