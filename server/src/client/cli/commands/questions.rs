use super::prelude::*;
use crate::{client::api::segment, store::fold};

const SHOWN: Columns = &[
    "id",
    "status",
    "from=createdByAgentId",
    "asks=payload.prompt|payload.questions.prompt|payload.tasks.title",
    "options=payload.options.label|payload.questions.options.label",
    "details=payload.detailsMarkdown",
    "created=result.createdTasks.identifier",
];
const ASKED: Columns = &["question=id", "status"];
const PATH: &str = "/issues/{issueId}/interactions";

pub fn commands() -> Vec<Command> {
    let ask = |name, about, kind| post(name, about, PATH).on(&ISSUE).with(json!({ "kind": kind })).shows(ASKED);
    let settle = |name, about| {
        let id = option("id", "Which question, if the issue has several open").local();
        get(name, about, "").args([positional("issue", "The issue's identifier or id").local(), id]).shows(SHOWN)
    };
    let reason = || option("reason", "Why, which the asker reads").long_text().local();
    let questions = [
        list("list", "Show an issue's questions", PATH).on(&ISSUE).shows_thread(SHOWN),
        ask("ask", "Ask for a choice, or an answer in words", "ask_user_questions")
            .args([
                positional("question", "What you need to know").local(),
                option("option", "An answer to choose; give one of these for each").repeated().local(),
                switch("several", "More than one option may be chosen").local(),
            ])
            .run(ask_one),
        ask("confirm", "Ask for a yes or a no", "request_confirmation").args([
            positional("question", "What is to be confirmed").field("payload.prompt"),
            option("details", "Markdown to go with it").field("payload.detailsMarkdown").long_text(),
        ]),
        ask("suggest", "Suggest tasks, which become sub-issues once they are accepted", "suggest_tasks")
            .args([positional("tasks", r#"Like [{"clientKey": "a", "title": "…"}]"#).field("payload.tasks").json()]),
        settle("answer", "Answer with an option, or in words")
            .args([positional("answer", "One for each question; for several options, one on each line")
                .repeated()
                .local()])
            .run(answer),
        settle("accept", "Confirm, or accept suggested tasks")
            .args([option("only", "The ids of the options, or the keys of the tasks").many().local()])
            .run(accept),
        settle("reject", "Decline a confirmation or suggested tasks")
            .args([reason()])
            .run(|call| refuse(call, "reject")),
        settle("cancel", "Dismiss a question, or withdraw your own")
            .args([reason()])
            .run(|call| refuse(call, "cancel")),
    ];
    vec![group("question", "Ask a person on an issue, and answer", questions)]
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

async fn ask_one(call: Call) -> Result<()> {
    let options = items(call.value("option")).iter().zip(1..);
    let options: Vec<_> = options.map(|(label, id)| json!({ "id": format!("{id}"), "label": label })).collect();
    let mode = if call.has("several") { "multi" } else { "single" };
    let mut request = call.request().await?;
    request.body["payload"] = json!({
        "questions": [{ "id": "1", "prompt": call.value("question"), "selectionMode": mode, "options": options }],
    });
    call.show(&call.send(request).await?).await
}

/// The question that the call means, and its path.
async fn open_question(call: &Call) -> Result<(Value, String)> {
    let issue = call.text("issue").unwrap_or_default();
    let list = call.session()?.fill(PATH, &mut json!({ "issueId": issue.trim() })).await?;
    let id = match call.text("id") {
        Some(id) => id.to_owned(),
        None => {
            let all = call.api()?.all(&list).await?;
            let open: Vec<_> =
                all.iter().filter(|asked| asked["status"] == "pending").map(|asked| plain(&asked["id"])).collect();
            match &open[..] {
                [id] => id.clone(),
                [] => return Err(Kind::NotFound.because(format!("{issue} has no open question."))),
                ids => return Err(Kind::Invalid.because(format!("Several are open. Give --id: {}.", ids.join(", ")))),
            }
        }
    };
    let path = format!("{list}/{}", segment(&id));
    Ok((call.api()?.get(&path).await?, path))
}

async fn answer(call: Call) -> Result<()> {
    let (asked, path) = open_question(&call).await?;
    let (questions, given) = (items(&asked["payload"]["questions"]), items(call.value("answer")));
    if questions.len() != given.len() {
        return Err(Kind::Invalid.because(match questions.len() {
            0 => "This one takes `accept` or `reject`.".to_owned(),
            count => format!("Give {count} in all: one answer for each question, in quotes if it has spaces."),
        }));
    }
    let answers: Vec<_> =
        questions.iter().zip(given).map(|(question, text)| as_answer(question, &plain(text))).collect();
    call.show(&call.api()?.post(&format!("{path}/respond"), json!({ "answers": answers })).await?).await
}

/// Lines that are each an option's label choose those options. Anything else is an answer in words.
fn as_answer(question: &Value, text: &str) -> Value {
    let id_of = |line: &str| {
        let is_meant = |option: &&Value| fold(plain(&option["label"]).trim()) == fold(line.trim());
        items(&question["options"]).iter().find(is_meant).map(|option| &option["id"])
    };
    match text.lines().map(id_of).collect::<Option<Vec<_>>>() {
        Some(ids) => json!({ "questionId": question["id"], "optionIds": ids }),
        None => json!({ "questionId": question["id"], "otherText": text }),
    }
}

async fn accept(call: Call) -> Result<()> {
    let (asked, path) = open_question(&call).await?;
    let field = if asked["kind"] == "suggest_tasks" { "selectedClientKeys" } else { "selectedOptionIds" };
    call.show(&call.api()?.post(&format!("{path}/accept"), json!({ field: call.value("only") })).await?).await
}

async fn refuse(call: Call, action: &str) -> Result<()> {
    let (_, path) = open_question(&call).await?;
    call.show(&call.api()?.post(&format!("{path}/{action}"), json!({ "reason": call.value("reason") })).await?).await
}
