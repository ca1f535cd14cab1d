//! An agent's `promptTemplate`: text with `{{variables}}`, and no logic.

use std::str::FromStr;

use strum::{EnumString, VariantNames};

use crate::domain::prelude::*;

#[derive(Clone, Copy, EnumString, VariantNames)]
pub enum Variable {
    #[strum(serialize = "prompt")]
    Prompt,
    #[strum(serialize = "wake")]
    Wake,
    #[strum(serialize = "issue")]
    Issue,
    #[strum(serialize = "comments")]
    Comments,
    #[strum(serialize = "agent.id")]
    AgentId,
    #[strum(serialize = "agent.name")]
    AgentName,
    #[strum(serialize = "company.id")]
    CompanyId,
    #[strum(serialize = "company.name")]
    CompanyName,
    #[strum(serialize = "run.id")]
    RunId,
    #[strum(serialize = "issue.id")]
    IssueId,
    #[strum(serialize = "issue.identifier")]
    IssueIdentifier,
    #[strum(serialize = "issue.title")]
    IssueTitle,
    #[strum(serialize = "issue.description")]
    IssueDescription,
}

/// The template to store. A blank one is none.
pub fn checked(given: Option<Note>) -> Result<Option<String>> {
    let template = given.map(String::from).filter(|template| !template.trim().is_empty());
    template.as_deref().map(|template| render(template, |_| String::new())).transpose()?;
    Ok(template)
}

/// What a variable stands for is not read again, so nobody's text can bring variables of its own.
pub fn render(template: &str, value: impl Fn(Variable) -> String) -> Result<String> {
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, opened)) = rest.split_once("{{") {
        let (name, after) =
            opened.split_once("}}").ok_or_else(|| Error::invalid("promptTemplate", "has a `{{` with no `}}`"))?;
        let variable = Variable::from_str(name.trim()).map_err(|_| {
            let known = Variable::VARIANTS.join(", ");
            Error::invalid("promptTemplate", format!("`{:.80}` is no variable; there are {known}", name.trim()))
        })?;
        text.extend([before, &value(variable)]);
        rest = after;
    }
    Ok(text + rest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzzing;

    #[test]
    fn fuzz_a_value_is_not_read_again() {
        fuzzing::check(fuzzing::text("{{wake}}|{{ agent.id }}|{{|}}|{|}|wake| |text"), |template| {
            let marked = render(&template, |_| "<value>".to_owned()).ok();
            assert!(marked.as_ref().is_none_or(|text| !text.contains("{{")));
            let expected = marked.map(|text| text.replace("<value>", "{{issue}}"));
            assert_eq!(render(&template, |_| "{{issue}}".to_owned()).ok(), expected);
        });
    }
}
