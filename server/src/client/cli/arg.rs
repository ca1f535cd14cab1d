//! How an argument is declared, and how what was typed becomes a field's value.

use clap::{ArgAction, ArgMatches, builder::PossibleValuesParser};
use serde_json::{Value, json};
use strum::VariantArray;

use super::input;
use crate::client::{
    failure::{Kind, Result},
    lookup::Lookup,
};

/// Clears a field.
pub const NONE: &str = "none";

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Text,
    LongText,
    Json,
    Secret,
    Number,
    Dollars,
    Boolean,
    Switch,
}

pub struct Arg {
    pub name: &'static str,
    help: &'static str,
    /// Dots lead into objects.
    pub field: String,
    pub is_sent: bool,
    pub lookup: Option<&'static Lookup>,
    form: Form,
    choices: Vec<&'static str>,
    default: Option<&'static str>,
    is_positional: bool,
    is_required: bool,
    is_many: bool,
    splits_at_commas: bool,
    takes_none: bool,
}

/// `--wake-at VALUE`, which fills the field `wakeAt`.
pub fn option(name: &'static str, help: &'static str) -> Arg {
    let mut words = name.split('-');
    let first = words.next().unwrap_or_default().to_owned();
    Arg {
        name,
        help,
        field: words.fold(first, |field, word| field + &word[..1].to_uppercase() + &word[1..]),
        is_sent: true,
        lookup: None,
        form: Form::Text,
        choices: Vec::new(),
        default: None,
        is_positional: false,
        is_required: false,
        is_many: false,
        splits_at_commas: false,
        takes_none: false,
    }
}

pub fn positional(name: &'static str, help: &'static str) -> Arg {
    Arg { is_positional: true, is_required: true, ..option(name, help) }
}

/// Sends `true` if it is given.
pub fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg { form: Form::Switch, ..option(name, help) }
}

/// Comes from `--file`, a prompt or the standard input. An argument would show in `ps` and the shell's history.
pub fn secret(name: &'static str, help: &'static str) -> Arg {
    Arg { form: Form::Secret, ..positional(name, help) }
}

impl Arg {
    pub fn field(self, field: &str) -> Self {
        Self { field: field.to_owned(), ..self }
    }

    pub fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub fn optional(self) -> Self {
        Self { is_required: false, ..self }
    }

    pub fn or(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self.optional() }
    }

    /// Lets `none` clear the field.
    pub fn or_none(self) -> Self {
        Self { takes_none: true, ..self }
    }

    /// A list, given with commas or by repeating the option.
    pub fn many(self) -> Self {
        Self { splits_at_commas: true, ..self.repeated() }
    }

    /// A list of texts, which may have commas of their own.
    pub fn repeated(self) -> Self {
        Self { is_many: true, ..self }
    }

    /// Takes a name or an id, and sends the id.
    pub fn names(self, lookup: &'static Lookup) -> Self {
        Self { lookup: Some(lookup), ..self }
    }

    pub fn one_of<T: VariantArray + Copy + Into<&'static str>>(self) -> Self {
        Self { choices: T::VARIANTS.iter().map(|&choice| choice.into()).collect(), ..self }
    }

    pub fn choices(self, choices: &[&'static str]) -> Self {
        Self { choices: choices.to_vec(), ..self }
    }

    /// May also come from a file (`--file` for a positional, else `--NAME-file`), or with `-` from the standard input.
    pub fn long_text(self) -> Self {
        Self { form: Form::LongText, ..self }
    }

    /// A long text that is parsed.
    pub fn json(self) -> Self {
        Self { form: Form::Json, ..self }
    }

    pub fn number(self) -> Self {
        Self { form: Form::Number, ..self }
    }

    /// Takes dollars, and sends cents.
    pub fn dollars(self) -> Self {
        Self { form: Form::Dollars, ..self }
    }

    pub fn boolean(self) -> Self {
        Self { form: Form::Boolean, ..self.choices(&["true", "false"]) }
    }

    /// Not sent. The command's handler reads it.
    pub fn local(self) -> Self {
        Self { is_sent: false, ..self }
    }

    pub(super) fn to_clap(&self) -> Vec<clap::Arg> {
        let help = if self.takes_none { format!("{} (`{NONE}` for none)", self.help) } else { self.help.into() };
        let mut arg = clap::Arg::new(self.name).help(help).default_value(self.default);
        if !self.is_positional {
            arg = arg.long(self.name);
        }
        if self.is_many {
            arg = arg.action(ArgAction::Append).value_delimiter(self.splits_at_commas.then_some(','));
        }
        arg = match self.form {
            Form::Switch => return vec![arg.action(ArgAction::SetTrue)],
            Form::LongText | Form::Json => arg.allow_hyphen_values(true).value_parser(not_an_option),
            _ if !self.choices.is_empty() => arg.value_parser(PossibleValuesParser::new(self.choices.clone())),
            _ => arg,
        };
        arg = arg.value_name(&*self.value_name().leak());
        let Some(file) = self.file_option() else { return vec![arg.required(self.is_required)] };
        let from_file = clap::Arg::new(file).long(file).value_name("PATH");
        if self.form == Form::Secret {
            return vec![from_file.help(format!("A file with {} [default: the standard input]", self.help))];
        }
        let help = format!("Read the {} from a file, or with `-` from the standard input", self.name);
        let arg = if self.is_required { arg.required_unless_present(file) } else { arg };
        vec![arg, from_file.help(help).conflicts_with(self.name)]
    }

    /// What was given, with names still as they were typed.
    pub(super) fn read(&self, matches: &ArgMatches) -> Result<Option<Value>> {
        let file = self.file_option().and_then(|file| matches.get_one::<String>(file)).map(String::as_str);
        let texts = match (self.form, file) {
            (Form::Switch, _) => return Ok(matches.get_flag(self.name).then_some(true.into())),
            (Form::Secret, _) => vec![input::secret(self.name, file)?],
            (_, Some(file)) => vec![input::text(file)?],
            (_, None) => match matches.get_many::<String>(self.name).map(|texts| texts.cloned().collect::<Vec<_>>()) {
                Some(texts) if self.file_option().is_some() && texts == [input::STDIN] => {
                    vec![input::text(input::STDIN)?]
                }
                Some(texts) => texts,
                None => return Ok(None),
            },
        };
        if self.takes_none && texts == [NONE] {
            return Ok(Some(if self.is_many { json!([]) } else { Value::Null }));
        }
        let mut values = texts.iter().map(|text| self.parse(text)).collect::<Result<Vec<_>>>()?;
        Ok(if self.is_many { Some(values.into()) } else { values.pop() })
    }

    fn parse(&self, text: &str) -> Result<Value> {
        let refuse = |wanted: &str| Kind::Invalid.because(format!("The {} `{text}` must be {wanted}.", self.name));
        match self.form {
            Form::Json => serde_json::from_str(text)
                .map_err(|error| Kind::Invalid.because(format!("The {} is not valid JSON: {error}.", self.name))),
            Form::Number => text.trim().parse::<u64>().map(Into::into).map_err(|_| refuse("a whole number")),
            Form::Dollars => cents(text).map(Into::into).ok_or_else(|| refuse("dollars, like 1200 or 12.50")),
            Form::Boolean => Ok((text == "true").into()),
            _ => Ok(text.into()),
        }
    }

    fn file_option(&self) -> Option<&'static str> {
        let name = || if self.is_positional { "file" } else { &*format!("{}-file", self.name).leak() };
        matches!(self.form, Form::LongText | Form::Json | Form::Secret).then(name)
    }

    fn value_name(&self) -> String {
        match (self.form, self.lookup) {
            (Form::Dollars, _) => "DOLLARS".into(),
            _ if self.is_positional => self.name.to_uppercase(),
            (Form::LongText, _) => "TEXT".into(),
            (Form::Json, _) => "JSON".into(),
            (Form::Number, _) => "NUMBER".into(),
            (_, lookup) => lookup.map_or(self.name, |lookup| lookup.noun).to_uppercase(),
        }
    }
}

/// Text may begin with a dash, as a list does. A misspelt option must not be taken for it.
fn not_an_option(text: &str) -> Result<String, &'static str> {
    let name = text.strip_prefix("--").map(|rest| rest.split('=').next().unwrap_or_default());
    match name.is_some_and(|name| name.starts_with(char::is_alphabetic) && !name.contains(char::is_whitespace)) {
        true => Err("this is no option here. If it is the text, give it through the standard input"),
        false => Ok(text.to_owned()),
    }
}

/// A comma, or a third decimal, could be read in two ways.
fn cents(dollars: &str) -> Option<u64> {
    let dollars = dollars.trim().trim_start_matches('$');
    let (whole, fraction) = dollars.split_once('.').unwrap_or((dollars, ""));
    let digits = format!("{whole}{fraction:0<2}");
    let is_plain = dollars.contains(|digit: char| digit.is_ascii_digit()) && fraction.len() <= 2;
    digits.parse().ok().filter(|_| is_plain && !digits.starts_with('+'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn dollars_are_exact_or_refused() {
        for (typed, expected) in [("12", 1200), ("$12.5", 1250), ("0.07", 7), (" 19.99 ", 1999), (".5", 50)] {
            assert_eq!(cents(typed), Some(expected), "{typed}");
        }
        for typed in ["", "$", ".", "1,200", "12,50", "1.200", "-1", "1e3", "ten", "99999999999999999999"] {
            assert_eq!(cents(typed), None, "{typed}");
        }
    }

    #[test]
    fn fuzz_dollars_that_are_accepted_mean_what_was_typed() {
        fuzzing::check(fuzzing::mutated("12.5", "$|.|,|0|7|99|+|-|e"), |typed| {
            let Some(found) = cents(&typed) else { return };
            let dollars: f64 = typed.trim().trim_start_matches('$').parse().unwrap();
            assert!((found as f64 - dollars * 100.0).abs() <= dollars * 1e-10, "{found}");
            assert_eq!(cents(&format!("${}.{:02}", found / 100, found % 100)), Some(found));
        });
    }
}
