//! A routine's `{{variables}}`: which it may declare, which values fit them, and filling them in.

use std::collections::HashMap;

use chrono_tz::Tz;

use crate::domain::{local_time, prelude::*};

const MOST_VARIABLES: usize = 50;
const LONGEST_TEXT: usize = 2 << 20;
const BUILT_IN: [&str; 2] = ["date", "timestamp"];

pub struct Values(HashMap<String, String>);

pub fn check(variables: &[RoutineVariable]) -> Result<()> {
    if variables.len() > MOST_VARIABLES {
        return Err(Error::invalid("variables", format!("may be at most {MOST_VARIABLES}")));
    }
    for (index, variable) in variables.iter().enumerate() {
        let (name, field) = (&variable.name, |name| format!("variables.{index}.{name}"));
        let is_word = name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_');
        if !is_word || name.len() > 100 {
            return Err(Error::invalid(&field("name"), "must be a letter and up to 99 more letters, digits or `_`"));
        }
        if BUILT_IN.contains(&name.as_str()) || variables[..index].iter().any(|other| other.name == *name) {
            return Err(Error::invalid(&field("name"), format!("`{name}` is taken")));
        }
        if variable.options.is_empty() == (variable.r#type == VariableType::Select) {
            return Err(Error::invalid(&field("options"), "are needed by a `select`, and by no other type"));
        }
        if let Some(default) = &variable.default_value {
            as_text(variable, default).map_err(|problem| Error::invalid(&field("defaultValue"), problem))?;
        }
    }
    Ok(())
}

/// A schedule or a webhook gives no values.
pub fn require_defaults(variables: &[RoutineVariable]) -> Result<()> {
    match variables.iter().find(|variable| variable.required && variable.default_value.is_none()) {
        Some(RoutineVariable { name, .. }) => Err(Error::broken_rule(
            "variable_needs_default",
            format!("A schedule or a webhook gives no variables, so `{name}` needs a default, or required: false."),
        )),
        None => Ok(()),
    }
}

impl Values {
    /// Lays `given` over the defaults. `{{date}}` and `{{timestamp}}` tell `time` in `zone`.
    pub fn new(variables: &[RoutineVariable], given: &Object, time: Timestamp, zone: Tz) -> Result<Self> {
        if let Some(unknown) = given.keys().find(|name| variables.iter().all(|variable| variable.name != **name)) {
            return Err(Error::invalid(&format!("variables.{unknown:.100}"), "is not a variable of this routine"));
        }
        let local = local_time::in_zone(time, zone);
        let mut values = HashMap::from([
            ("date".to_owned(), local.date_naive().to_string()),
            ("timestamp".to_owned(), local.to_rfc3339_opts(chrono::SecondsFormat::Secs, true)),
        ]);
        for variable in variables {
            let value = given.get(&variable.name).filter(|value| !value.is_null());
            let text = match value.or(variable.default_value.as_ref()) {
                Some(value) => as_text(variable, value),
                None if variable.required => Err("is required".to_owned()),
                None => Ok(String::new()),
            };
            let text = text.map_err(|problem| Error::invalid(&format!("variables.{}", variable.name), problem))?;
            values.insert(variable.name.clone(), text);
        }
        Ok(Self(values))
    }

    /// Braces around anything else are text. A value is not read again, so it cannot bring variables of its own.
    pub fn fill_in(&self, template: &str) -> Result<String> {
        let mut pieces = template.split("{{");
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once("}}").and_then(|(name, rest)| Some((self.0.get(name.trim())?, rest))) {
                Some((value, rest)) => text.extend([value.as_str(), rest]),
                None => text.extend(["{{", piece]),
            }
            if text.len() > LONGEST_TEXT {
                return Err(Error::too_large("A routine's text with its variables filled in", LONGEST_TEXT));
            }
        }
        Ok(text)
    }
}

/// A number or a boolean may come as text, as it does from a form or a command line.
fn as_text(variable: &RoutineVariable, value: &Value) -> Result<String, String> {
    let text = match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => return Err("must be a string, a number or a boolean".to_owned()),
    };
    let (fits, wanted) = match variable.r#type {
        VariableType::Text | VariableType::Textarea => (true, String::new()),
        VariableType::Number => (text.parse().is_ok_and(f64::is_finite), "a number".to_owned()),
        VariableType::Boolean => (text.parse::<bool>().is_ok(), "true or false".to_owned()),
        VariableType::Date => (parse::<Date>(value, drop).is_ok(), "a date such as 2027-01-31".to_owned()),
        VariableType::Select => (variable.options.contains(&text), format!("one of {}", variable.options.join(", "))),
    };
    if fits { Ok(text) } else { Err(format!("must be {wanted}")) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn fuzz_a_value_is_not_read_again() {
        fuzzing::check(fuzzing::text("{{|}}|{|}|a|b| |{{a}}|{{ b }}"), |template| {
            let fill_in = |value: &str| {
                let values = HashMap::from([("a".to_owned(), value.to_owned()), ("b".to_owned(), "two".to_owned())]);
                Values(values).fill_in(&template).unwrap()
            };
            assert_eq!(fill_in("{{b}}"), fill_in("<value>").replace("<value>", "{{b}}"));
            assert_eq!(Values(HashMap::new()).fill_in(&template).unwrap(), template);
        });
    }
}
