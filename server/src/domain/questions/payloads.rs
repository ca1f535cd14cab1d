//! What makes a question one that can be answered, and an answer one that fits it.

use std::collections::HashSet;

use crate::domain::{issues::documents, prelude::*};

const MOST_BYTES: usize = 1 << 20;
const MOST_TASKS: usize = 50;
const MOST_QUESTIONS: usize = 20;
const MOST_OPTIONS: usize = 200;

pub fn read(kind: InteractionKind, given: &Value) -> Result<InteractionPayload> {
    if given.to_string().len() > MOST_BYTES {
        return Err(Error::too_large("payload", MOST_BYTES));
    }
    if given.get("version").is_some_and(|version| version != 1) {
        return Err(Error::invalid("payload.version", "must be 1"));
    }
    Ok(match kind {
        InteractionKind::SuggestTasks => {
            let payload: TaskSuggestions = parse_strictly("payload", given)?;
            let tasks = payload.tasks.iter().map(|task| (&task.client_key, &task.title));
            check_list("payload.tasks", 1..=MOST_TASKS, tasks)?;
            InteractionPayload::Tasks(payload)
        }
        InteractionKind::AskUserQuestions => {
            let payload: Questionnaire = parse_strictly("payload", given)?;
            let questions = payload.questions.iter().map(|question| (&question.id, &question.prompt));
            check_list("payload.questions", 1..=MOST_QUESTIONS, questions)?;
            for (at, question) in payload.questions.iter().enumerate() {
                check_list(&format!("payload.questions.{at}.options"), 0..=MOST_OPTIONS, entries(&question.options))?;
            }
            InteractionPayload::Questions(payload)
        }
        InteractionKind::RequestConfirmation | InteractionKind::RequestCheckboxConfirmation => {
            let payload: Confirmation = parse_strictly("payload", given)?;
            check_confirmation(&payload, kind == InteractionKind::RequestCheckboxConfirmation)?;
            InteractionPayload::Confirmation(payload.into())
        }
    })
}

/// The question in one line.
pub fn headline(question: &interaction::Model) -> String {
    let own = match &*question.payload {
        InteractionPayload::Tasks(_) => "Suggested tasks",
        InteractionPayload::Questions(form) => {
            let first = form.questions.first().map(|question| &question.prompt);
            form.title.as_ref().filter(|title| !title.trim().is_empty()).or(first).map_or("", String::as_str)
        }
        InteractionPayload::Confirmation(confirmation) => &confirmation.prompt,
    };
    one_line(question.title.as_deref().unwrap_or(own)).chars().take(240).collect()
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether the question is about a revision of a document that has since changed or gone.
pub async fn is_stale(db: &Db, company: CompanyId, asked_on: IssueId, payload: &InteractionPayload) -> Result<bool> {
    let InteractionPayload::Confirmation(confirmation) = payload else { return Ok(false) };
    let Some(target) = confirmation.target.as_ref().filter(|target| target.kind == TargetType::IssueDocument) else {
        return Ok(false);
    };
    let Some(issue) = db.get_many::<issue::Model>(company, vec![target.issue_id.unwrap_or(asked_on)]).await?.pop()
    else {
        return Ok(true);
    };
    let latest = documents::summaries(db, &issue).await?.into_iter().find(|document| document.key == target.key);
    let meant = target.revision_id.as_ref().and_then(|id| id.parse().ok());
    Ok(latest.is_none_or(|document| Some(document.latest_revision_id) != meant))
}

pub async fn require_current_target(tx: &Tx, asked_on: IssueId, payload: &InteractionPayload) -> Result<()> {
    if is_stale(tx, tx.company_id, asked_on, payload).await? {
        let problem = "The question's target is not the latest revision of a document. Ask again about the latest.";
        return Err(Error::conflict("stale_target", problem));
    }
    Ok(())
}

/// The labels of the options that `ids` names, in the options' order.
pub fn labels<'a>(field: &str, options: &'a [Choice], ids: &[String]) -> Result<Vec<&'a str>> {
    let chosen: Vec<_> = options.iter().filter(|option| ids.contains(&option.id)).collect();
    if chosen.len() != ids.len() {
        let known: Vec<_> = options.iter().map(|option| option.id.as_str()).collect();
        return Err(Error::invalid(field, format!("must name, each at most once, some of: {}", known.join(", "))));
    }
    Ok(chosen.into_iter().map(|option| option.label.as_str()).collect())
}

fn check_confirmation(payload: &Confirmation, has_boxes: bool) -> Result<()> {
    if payload.prompt.trim().is_empty() {
        return Err(Error::invalid("payload.prompt", "must not be blank"));
    }
    if !has_boxes && !payload.options.is_empty() {
        return Err(Error::invalid("payload.options", "needs the kind request_checkbox_confirmation"));
    }
    check_list("payload.options", usize::from(has_boxes)..=MOST_OPTIONS, entries(&payload.options))?;
    labels("payload.defaultSelectedOptionIds", &payload.options, &payload.default_selected_option_ids)?;
    let most = payload.max_selected.unwrap_or(usize::MAX).min(payload.options.len());
    if payload.min_selected.is_some_and(|least| least > most) {
        return Err(Error::invalid("payload.minSelected", "is more than can be selected"));
    }
    if payload.target.as_ref().and_then(|target| target.href.as_deref()).is_some_and(|href| !is_plain_link(href)) {
        return Err(Error::invalid("payload.target.href", "must be an http or https URL, a path or a fragment"));
    }
    Ok(())
}

fn is_plain_link(href: &str) -> bool {
    let is_path = href.strip_prefix('/').is_some_and(|rest| !rest.trim_start().starts_with(['/', '\\']));
    is_path || href.starts_with('#') || url::Url::parse(href).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}

fn entries(options: &[Choice]) -> impl ExactSizeIterator<Item = (&String, &String)> {
    options.iter().map(|option| (&option.id, &option.label))
}

/// Each entry is an id and its words.
fn check_list<'a>(
    field: &str,
    length: std::ops::RangeInclusive<usize>,
    entries: impl ExactSizeIterator<Item = (&'a String, &'a String)>,
) -> Result<()> {
    if !length.contains(&entries.len()) {
        return Err(Error::invalid(field, format!("must list from {} to {}", length.start(), length.end())));
    }
    let mut seen = HashSet::new();
    for (at, (id, words)) in entries.enumerate() {
        if id.trim().is_empty() || words.trim().is_empty() || !seen.insert(id) {
            return Err(Error::invalid(&format!("{field}.{at}"), "needs an id of its own, and text that is not blank"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_links_only_to_a_page() {
        for href in ["/ACM/issues/ACM-1", "#plan", "https://example.com/a"] {
            assert!(is_plain_link(href), "{href}");
        }
        for href in ["javascript:alert(1)", "//example.com", "/\\example.com", "/\t/example.com", "plan"] {
            assert!(!is_plain_link(href), "{href}");
        }
    }
}
