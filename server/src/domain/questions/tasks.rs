//! Turns suggested tasks into issues.

use crate::domain::{
    issues::{
        self, IssueFields,
        labels::{self, NewLabel},
    },
    prelude::*,
};

const NEW_LABEL_COLOR: &str = "#6b7280";
const MOST_LABELS: usize = 20;

/// Creates the tasks that `selected` names, or else all, each after its parent.
pub async fn create(
    tx: &mut Tx,
    asked_on: IssueId,
    suggestions: &TaskSuggestions,
    selected: Option<&[String]>,
) -> Result<Vec<CreatedTask>> {
    let is_selected = |task: &SuggestedTask| selected.is_none_or(|keys| keys.contains(&task.client_key));
    let mut waiting: Vec<_> = suggestions.tasks.iter().enumerate().filter(|(_, task)| is_selected(task)).collect();
    if selected.is_some_and(|keys| keys.is_empty() || keys.len() != waiting.len()) {
        return Err(Error::invalid("selectedClientKeys", "must name one or more of the tasks, each once"));
    }
    let mut created = Vec::<CreatedTask>::new();
    while let Some((_, first)) = waiting.first() {
        let parent_of = |task: &SuggestedTask| match &task.parent_client_key {
            Some(key) => created.iter().find(|parent| parent.client_key == *key).map(|parent| parent.issue_id),
            None => task.parent_id.or(suggestions.default_parent_id).or(Some(asked_on)),
        };
        let next = waiting.iter().enumerate().find_map(|(place, (_, task))| Some((place, parent_of(task)?)));
        let Some((place, parent)) = next else {
            let problem =
                format!("The parentClientKey of `{}` must name another task that is created too.", first.client_key);
            return Err(Error::broken_rule("parent_missing", problem));
        };
        let (at, task) = waiting.remove(place);
        let issue =
            create_one(tx, task, parent).await.map_err(|error| error.in_field(&format!("payload.tasks.{at}")))?;
        created.push(CreatedTask {
            client_key: task.client_key.clone(),
            issue_id: issue.id,
            identifier: issue.identifier,
            title: issue.title,
        });
    }
    Ok(created)
}

async fn create_one(tx: &mut Tx, task: &SuggestedTask, parent: IssueId) -> Result<issue::Model> {
    let mut given = json!(task);
    // What is left is what a request to create an issue has, so it is held to the same limits.
    given.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    let fields: IssueFields = parse(&given, drop)?;
    let label_ids = Some(label_ids(tx, task.labels.as_deref().unwrap_or_default()).await?);
    issues::create(tx, IssueFields { parent_id: Some(Some(parent)), label_ids, ..fields }).await
}

async fn label_ids(tx: &mut Tx, names: &[String]) -> Result<Vec<LabelId>> {
    if names.len() > MOST_LABELS {
        return Err(Error::invalid("labels", format!("may name at most {MOST_LABELS}")));
    }
    let mut ids = Vec::new();
    for name in names {
        ids.push(match tx.one(labels::of(tx.company_id).filter(label::Column::Name.eq(name))).await? {
            Some(label) => label.id,
            None => {
                let new: NewLabel = parse_strictly("labels", &json!({ "name": name, "color": NEW_LABEL_COLOR }))?;
                labels::create(tx, new).await?.id
            }
        });
    }
    Ok(ids)
}
