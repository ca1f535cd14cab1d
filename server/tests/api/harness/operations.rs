//! Every operation of the API, as its description lists them, and a record for each path parameter.

use std::collections::HashMap;

use reqwest::{Method, multipart};
use serde_json::{Value, json};

use super::{Client, Company, LiveRun, MARK_DONE, Reply, text};

pub struct Operation {
    pub method: Method,
    /// Without `/api`, and with its `{parameters}`.
    pub path: String,
    /// Its `x-access`, which is empty if it declares none.
    pub access: String,
    pub description: Value,
}

impl Operation {
    pub fn all(document: &Value) -> Vec<Self> {
        let paths = document["paths"].as_object().unwrap();
        let operations = paths.iter().flat_map(|(path, methods)| {
            methods.as_object().unwrap().iter().map(move |(method, description)| Self {
                method: method.to_uppercase().parse().unwrap(),
                path: path.strip_prefix("/api").unwrap().to_owned(),
                access: description["x-access"].as_str().unwrap_or_default().to_owned(),
                description: description.clone(),
            })
        });
        operations.collect()
    }

    /// Such as `GET /issues/{issueId}`.
    pub fn name(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    /// Of a company, which a plugin is not.
    pub fn names_a_record(&self) -> bool {
        self.path.contains("Id}") && !self.path.starts_with("/plugins/")
    }

    pub fn parameter_count(&self) -> usize {
        self.path.matches('{').count()
    }

    /// The path, with the first parameter from `first` and any others from `rest`.
    pub fn path_with(&self, first: &Samples, rest: &Samples) -> String {
        let segments: Vec<_> = self.path.split('/').collect();
        let (mut path, mut samples) = (String::new(), first);
        for pair in segments.windows(2) {
            path.push('/');
            if pair[1].starts_with('{') {
                let value = samples.values.get(pair.join("/").as_str()).or(samples.values.get(pair[1]));
                path += value.unwrap_or_else(|| {
                    panic!("{} has no sample for {}: add one to `Samples::make`", self.name(), pair[1])
                });
                samples = rest;
            } else {
                path += pair[1];
            }
        }
        path
    }

    /// The status of a request with no body. The reply is not read, since it may be an endless stream.
    pub async fn status(&self, caller: &Client, path: &str) -> u16 {
        caller.request(self.method.clone(), path).send().await.unwrap().status().as_u16()
    }
}

/// One record of each kind that a path can name, all in one company.
pub struct Samples {
    /// A live run of the sample agent, on the sample issue.
    pub run: LiveRun,
    /// The only kind of run that can read the sample chat.
    pub chat_run: LiveRun,
    values: HashMap<&'static str, String>,
}

impl Samples {
    /// A feature with a new path parameter adds a line here. A key is `{name}`, or `segment/{name}` where that
    /// parameter means different things after different segments.
    pub async fn make(company: &Company) -> Self {
        let mut values = HashMap::new();
        let mut add = |parameter, value: &Value| drop(values.insert(parameter, text(value).to_owned()));
        let post = async |path: String, body: Value| company.post(path, body).await;
        // No other company has anything of this name.
        let name = format!("sample-{}", &company.id[24..]);

        let skill = format!("---\nname: {name}\ndescription: A sample.\n---\n");
        post(format!("{company}/skills"), json!({ "files": { "SKILL.md": skill } })).await;
        let agent = company.puppet_with("Sample", json!({ "skills": [name], "budgetMonthlyCents": 100 })).await;
        let issue = company.assign(&agent).await;
        let run = agent.next_run().await;
        let project = company.create("projects", json!({ "name": name })).await;
        let document = company.put(format!("{issue}/documents/{name}"), json!({ "body": "A plan." })).await;
        let request = json!({ "type": "request_board_approval", "payload": {} });
        company.spend(&agent, 85, json!({})).await;
        let incident = company.read("budgets/overview").await["activeIncidents"][0].take();

        add("{companyId}", &json!(company.id));
        add("{agentId}", &agent["id"]);
        add("{issueId}", &issue["id"]);
        add("{runId}", &json!(run.id));
        add("{projectId}", &project["id"]);
        add("{revisionId}", &document["latestRevisionId"]);
        add("{incidentId}", &incident["id"]);
        add("{policyId}", &incident["policyId"]);
        add("{approvalId}", &company.create_as(&run, "approvals", request).await["id"]);
        add("{attachmentId}", &run.attach(company, &issue["id"], "a.txt", "text/plain", "A file.").await.ok()["id"]);
        add("{commentId}", &run.comment(&issue, "A remark.").await["id"]);
        add("{goalId}", &company.create("goals", json!({ "title": name })).await["id"]);
        add("{labelId}", &company.create("labels", json!({ "name": name, "color": "#112233" })).await["id"]);
        add("{milestoneId}", &post(format!("{project}/milestones"), json!({ "name": name })).await["id"]);
        add("{noteId}", &post(format!("{project}/notes"), json!({ "body": name })).await["id"]);
        add("{secretId}", &company.create("secrets", json!({ "name": name, "value": "A value." })).await["id"]);
        let account = json!({ "provider": "openai", "key": "a-sample-key", "baseUrl": company.origin() });
        add("{providerAccountId}", &post(format!("{company}/provider-accounts"), account).await["id"]);
        add("{userId}", &json!(company.person(&name, "member").await.id));
        add("{invitationId}", &post(format!("{company}/invitations"), json!({})).await["id"]);
        // No walk deletes a label, so nothing is sent.
        let silent = json!({ "name": name, "url": company.origin(), "attention": false, "events": ["label.deleted"] });
        add("{destinationId}", &company.create("destinations", silent).await["id"]);
        let routine = json!({ "title": name, "assigneeAgentId": company.agent("Idle").await.id });
        let routine = company.create("routines", routine).await;
        add("{routineId}", &routine["id"]);
        add("{routineRunId}", &company.act(&routine, "run").await["id"]);
        add("{triggerId}", &post(format!("{routine}/triggers"), json!({ "kind": "webhook" })).await["trigger"]["id"]);
        let talker = company.puppet("Talker").await;
        add("{chatId}", &company.create("chats", json!({ "agentId": talker.id, "body": "Hello." })).await["id"]);
        let chat_run = talker.next_run().await;
        add("{squadId}", &company.create("squads", json!({ "name": name, "leaderAgentId": agent.id })).await["id"]);
        let question = json!({ "kind": "request_confirmation", "payload": { "version": 1, "prompt": "Ship it?" } });
        add("{interactionId}", &run.post(format!("{issue}/interactions"), question).await["id"]);
        let workspace = post(format!("{project}/workspaces"), json!({ "checkCommand": "true" })).await;
        add("{workspaceId}", &workspace["id"]);
        let checked = company.assign_in(&project, &company.script("Finisher", MARK_DONE, json!({})).await).await;
        add("{mergeId}", &company.until_merges(&checked, &["checked"]).await["id"]);
        add("{runnerId}", &company.create("runners", json!({ "name": name })).await["id"]);
        add("keys/{keyId}", &post(format!("{agent}/keys"), json!({})).await["id"]);
        add("board-tokens/{keyId}", &post("/board-tokens".into(), json!({})).await["id"]);
        add("{pluginId}", &install_idle_plugin(company, &name).await["id"]);
        for parameter in ["{jobKey}", "{endpointKey}", "data/{key}", "actions/{key}"] {
            add(parameter, &json!("sample"));
        }
        add("adapters/{key}", &json!("process"));
        add("documents/{key}", &json!(name));
        add("skills/{key}", &json!(name));
        Self { run, chat_run, values }
    }

    /// The sample for a field or parameter such as `agentId`.
    pub fn named(&self, name: &str) -> Option<&str> {
        self.values.get(format!("{{{name}}}").as_str()).map(String::as_str)
    }
}

/// It is not accepted, so no worker starts.
async fn install_idle_plugin(company: &Company, key: &str) -> Value {
    let manifest = json!({
        "id": key,
        "apiVersion": 1,
        "version": "1.0.0",
        "displayName": "Sample",
        "description": "A sample.",
        "capabilities": ["jobs.schedule"],
        "entrypoints": { "worker": "worker" },
        "jobs": [{ "jobKey": "sample", "displayName": "Sample" }],
    });
    let folder = tempfile::tempdir_in(company.world.folder()).unwrap();
    std::fs::write(folder.path().join("manifest.json"), manifest.to_string()).unwrap();
    std::fs::write(folder.path().join("worker"), "#!/bin/sh\n").unwrap();
    company.post("/plugins/install", json!({ "packageName": folder.path(), "isLocalPath": true })).await
}

impl Client {
    pub async fn attach(
        &self,
        company: &Company,
        issue_id: &Value,
        name: &str,
        content_type: &str,
        bytes: impl Into<Vec<u8>>,
    ) -> Reply {
        let part = multipart::Part::bytes(bytes.into()).file_name(name.to_owned()).mime_str(content_type).unwrap();
        let request = self.request(Method::POST, format!("{company}/issues/{}/attachments", text(issue_id)));
        Reply::to(request.multipart(multipart::Form::new().percent_encode_noop().part("file", part))).await
    }
}
