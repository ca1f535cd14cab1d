//! Bad input gets a 4xx that names the field, never a 500, and good text is kept exactly.

use crate::harness::*;

/// Holds what quoting, patterns and byte offsets trip over. It is no URL, host name or existing path.
const ODD_TEXT: &str = " 💥 İ'\"%_\\ ${secret:} {{ \u{202e}\r\n";

/// Follows references and wrappers to the schema that says what a value is.
fn resolved<'d>(document: &'d Value, schema: &'d Value) -> &'d Value {
    let choices = schema["oneOf"].as_array().and_then(|choices| choices.iter().find(|choice| choice["type"] != "null"));
    let inner = schema["$ref"].as_str().and_then(|path| document.pointer(&path[1..])).or(choices);
    inner.map_or(schema, |inner| resolved(document, inner))
}

fn kind(schema: &Value) -> &str {
    schema["type"].as_str().or(schema["type"][0].as_str()).unwrap_or_default()
}

/// Values of the right type that lie at or past its edges.
fn extremes(schema: &Value) -> Vec<Value> {
    let longest = schema["maxLength"].as_u64().unwrap_or(200).min(1000) as usize;
    match kind(schema) {
        "integer" | "number" => vec![json!(-1), json!(0), schema["maximum"].clone(), json!(i64::MAX), json!(1e300)],
        "string" if schema["format"] == "date-time" => {
            vec![json!("9999-12-31"), json!("1970-01-01"), json!("+262142-12-31")]
        }
        "string" if schema["format"] == "uuid" => vec![json!(uuid::Uuid::nil()), json!("")],
        "string" => vec![json!(""), json!(ODD_TEXT), json!("\u{fdfa}".repeat(longest))],
        "array" => vec![json!([]), json!([null]), json!([uuid::Uuid::nil(), uuid::Uuid::nil()])],
        _ => vec![json!({}), json!({ ODD_TEXT: [null], "agents": [{}], "amount": -1 })],
    }
}

/// The least that the operation needs, so that a bad field is not hidden behind a missing one.
fn plain_body(document: &Value, schema: &Value, samples: &Samples) -> Value {
    let properties = schema["properties"].as_object().into_iter().flatten();
    let is_listed = |name: &str| schema["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
    let needed = properties.filter(|(name, _)| is_listed(name) || ["name", "title"].contains(&name.as_str()));
    let plain = |name: &str, schema: &Value| match kind(schema) {
        _ if schema["enum"].is_array() => schema["enum"][0].clone(),
        _ if schema["format"] == "uuid" => json!(samples.named(name).or(samples.named("companyId"))),
        "integer" => json!(1_000_000),
        "array" => json!([]),
        "object" => json!({}),
        _ => json!("Plain words"),
    };
    Value::Object(needed.map(|(name, schema)| (name.clone(), plain(name, resolved(document, schema)))).collect())
}

#[apply(on_both_databases)]
async fn no_value_in_any_field_or_parameter_of_any_operation_gives_a_500(acme: Company) {
    let (document, samples) = (acme.get("/openapi.json").await, Samples::make(&acme).await);
    let (mut faults, mut fields_tried) = (Vec::new(), 0);
    let is_stream =
        |operation: &Operation| operation.description["responses"]["200"]["content"]["text/event-stream"].is_object();
    for operation in Operation::all(&document)
        .iter()
        .filter(|operation| !["agent", "runner"].contains(&operation.access.as_str()) && !is_stream(operation))
    {
        let request = || acme.request(operation.method.clone(), operation.path_with(&samples, &samples));
        let schema =
            resolved(&document, &operation.description["requestBody"]["content"]["application/json"]["schema"]);
        let plain = plain_body(&document, schema, &samples);
        let mut requests = Vec::new();
        for (name, field) in schema["properties"].as_object().into_iter().flatten() {
            let (field, with) =
                (resolved(&document, field), |value| request().json(&merged(plain.clone(), json!({ name: value }))));
            requests.extend(extremes(field).into_iter().map(|value| (name.as_str(), with(value))));
            if !kind(field).is_empty() {
                let reply = Reply::to(with(if kind(field) == "boolean" { json!(7) } else { json!(true) })).await;
                // The body's other fields come in alphabetical order, and one of them may be refused first.
                let named = reply.body["details"][0]["path"][0].as_str().unwrap_or_default();
                if reply.status != 400 || (named != name && plain.get(named).is_none()) {
                    faults.push(format!("{} with the wrong type in {name}: {}", operation.name(), reply.body));
                }
            }
            fields_tried += 1;
        }
        let parameters = operation.description["parameters"].as_array().into_iter().flatten();
        for parameter in parameters.filter(|parameter| parameter["in"] == "query" && operation.method == Method::GET) {
            for value in extremes(resolved(&document, &parameter["schema"])) {
                let (name, value) = (text(&parameter["name"]), value.as_str().map_or(value.to_string(), String::from));
                requests.push((name, request().query(&[(name, value)])));
            }
        }
        for (name, request) in requests {
            let reply = Reply::to(request).await;
            if reply.status >= 500 {
                faults.push(format!("{} gave {} for {name}", operation.name(), reply.status));
            }
        }
    }
    assert!(faults.is_empty() && fields_tried > 200, "after {fields_tried} fields:\n{}", faults.join("\n"));
}

#[apply(on_both_databases)]
async fn what_is_unknown_or_malformed_is_refused_by_name_and_changes_nothing(acme: Company) {
    let (ann, issue) = (acme.agent("Ann").await, acme.issue(json!({})).await);
    let before = acme.activity().await;
    for (record, change, field) in [
        (&issue, json!({ "priority": "high", "titel": "Typo" }), "titel"),
        (&issue, json!({ "title": null }), "title"),
        (&issue, json!({ "title": " \n" }), "title"),
        (&issue, json!({ "title": "x".repeat(1001) }), "title"),
        (&issue, json!({ "description": "a\0b" }), "description"),
        (&issue, json!({ "status": "finished" }), "status"),
        (&issue, json!({ "parentId": "ACM-1" }), "parentId"),
        (&issue, json!({ "wakeAt": "tomorrow" }), "wakeAt"),
        (&issue, json!({ "identifier": "ACM-9" }), "identifier"),
        (&ann, json!({ "budgetMonthlyCents": 1.5 }), "budgetMonthlyCents"),
        (&ann, json!({ "runtimeConfig": { "heartbeat": { "intervalSecs": 5 } } }), "heartbeat.intervalSecs"),
        (&ann, json!({ "adapterConfig": { "comand": "sh" } }), "adapterConfig.comand"),
        (&ann, json!({ "adapterConfig": { "timeoutSec": -1 } }), "adapterConfig.timeoutSec"),
    ] {
        assert_mentions(&acme.try_patch(record, change).await.expect(400)["error"], field);
    }
    for query in ["statsu=todo", "status=open", "assigneeAgentId=7", "projectId=", "limit=0", "updatedSince=soon"] {
        let refusal = acme.try_get(format!("{acme}/issues?{query}")).await.expect(400);
        assert_eq!(refusal["details"][0]["path"], json!([query.split('=').next()]));
    }
    for path in ["/issues/not-an-id", "/goals/not-an-id", "/companies/not-an-id/issues", "/not-an-id"] {
        assert_mentions(&acme.try_get(path).await.expect(404)["error"], "not-an-id");
    }
    for path in ["/issues/%00".into(), "/issues/%ff".into(), format!("{acme}/issues?q=%00")] {
        acme.try_get(path).await.expect(400);
    }
    assert_eq!(acme.activity().await, before);
}

#[apply(on_both_databases)]
async fn a_body_that_is_not_json_in_utf8_within_the_limits_is_refused(acme: Company) {
    let send = async |body: Vec<u8>| {
        let request = acme.request(Method::POST, format!("{acme}/issues"));
        Reply::to(request.header("content-type", "application/json; charset=utf-8").body(body)).await
    };
    for (body, complaint) in [
        (b"{\"title\": \"caf\xe9\"}".to_vec(), "UTF-8"),
        (br#"{"title": "half \ud83d"}"#.to_vec(), "JSON"),
        (br#"{"title": "Cut"#.to_vec(), "JSON"),
        (b"[]".to_vec(), "object"),
        (format!(r#"{{"title": {}{}}}"#, "[".repeat(60), "]".repeat(60)).into(), "nested"),
        ("[".repeat(100_000).into(), "JSON"),
    ] {
        assert_mentions(&send(body).await.expect(400)["error"], complaint);
    }
    assert_mentions(&send(vec![b' '; (4 << 20) + 1]).await.expect(413)["error"], "4 MiB");
    assert_has(&acme.read("issues").await, json!([]));
    send("\u{feff}{\"title\": \"Saved on Windows\"}\r\n".into()).await.expect(201);
}

#[apply(on_both_databases)]
async fn text_comes_back_exactly_and_names_in_any_script_stay_reachable(acme: Company) {
    let words = format!("{ODD_TEXT} e\u{301} 한글 עברית 👩‍👩‍👧 \u{1}\t");
    let issue = acme.issue(json!({ "title": words, "description": words })).await;
    acme.comment(&issue, &words).await;
    assert_has(&acme.get(&issue).await, json!({ "title": words, "description": words }));
    assert_has(&acme.get(format!("{issue}/comments")).await, json!([{ "body": words }]));

    let mut projects = Vec::new();
    for name in ["Site 가나", "Site 다라", "🚀", "🌱", "किला", "कीला"] {
        projects.push((name, acme.create("projects", json!({ "name": name })).await));
    }
    for (name, project) in projects {
        let by_key = acme.get(format!("/projects/{}?companyId={}", text(&project["urlKey"]), acme.id)).await;
        assert_has(&by_key, json!({ "id": project.id, "name": name }));
    }
}
