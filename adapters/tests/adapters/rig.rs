//! Sets up a run and collects what comes of it.

use std::{path::Path, time::Duration};

use holdco_adapters::{FailureKind, Invocation, Message, Outcome, Output, Status, Stream, Supervisor, Usage, runtime};
use serde_json::{Value, json};
use tempfile::TempDir;
use uuid::Uuid;

pub const SECRET: &str = "s3cret-\"value\"";

pub fn block_on(test: impl Future<Output = ()>) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async { tokio::time::timeout(Duration::from_secs(120), test).await.expect("the test hung") });
}

pub async fn status(kind: &str, config: Value) -> Status {
    let folder = TempDir::new().unwrap();
    runtime(kind).unwrap().adapter.status(&config, &supervisor_in(folder.path())).await
}

pub struct Rig {
    kind: &'static str,
    pub run: Invocation,
    home: TempDir,
}

impl Rig {
    pub fn new(kind: &'static str, config: Value) -> Self {
        let home = TempDir::new().unwrap();
        let run = Invocation {
            run_id: Uuid::new_v4(),
            agent_id: Uuid::new_v4(),
            company_id: Uuid::new_v4(),
            config,
            env: [("SECRET".into(), SECRET.into())].into(),
            api_url: "http://127.0.0.1:3100".into(),
            token: "run-token".into(),
            signing_secret: "signing-secret".into(),
            context: json!({"wakeReason": "issue_assigned"}),
            instructions: String::new(),
            toolbox: Default::default(),
            prompt: "Do the work.".into(),
            conversation_id: None,
            budget_micros: None,
            home_dir: home.path().into(),
            scratch_dir: home.path().into(),
            supervisor: supervisor_in(home.path()),
            confinement: Default::default(),
            stop: Default::default(),
        };
        Self { kind, run, home }
    }

    pub fn shell(script: &str) -> Self {
        Self::new("process", json!({"command": "sh", "args": ["-c", script], "graceSec": 1}))
    }

    pub fn with(mut self, setting: &str, value: impl Into<Value>) -> Self {
        self.run.config[setting] = value.into();
        self
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub async fn finish(&self) -> Record {
        self.finish_watching(|_| {}).await
    }

    pub async fn stop_when(&self, is_time: impl Fn(&Message) -> bool) -> Record {
        self.finish_watching(|message| {
            if is_time(message) {
                self.run.stop.cancel();
            }
        })
        .await
    }

    pub async fn finish_watching(&self, mut watch: impl FnMut(&Message)) -> Record {
        let mut messages = Vec::new();
        let outcome = self
            .stream(|message| {
                watch(&message);
                messages.push(message);
            })
            .await;
        Record { outcome, messages }
    }

    pub async fn stream(&self, mut receive: impl FnMut(Message)) -> Outcome {
        let (output, mut receiver) = Output::new(vec![SECRET.into()]);
        let invoking = async move { runtime(self.kind).unwrap().adapter.invoke(&self.run, &output).await };
        let receiving = async {
            while let Some(message) = receiver.recv().await {
                receive(message);
            }
        };
        tokio::join!(invoking, receiving).0
    }
}

pub fn supervisor_in(folder: &Path) -> Supervisor {
    Supervisor {
        program: std::env::current_exe().unwrap(),
        lock_file: folder.join("supervisors.lock"),
        sandbox: Default::default(),
    }
}

pub struct Record {
    pub outcome: Outcome,
    pub messages: Vec<Message>,
}

impl Record {
    pub fn failure(&self) -> Option<FailureKind> {
        self.outcome.failure.as_ref().map(|failure| failure.kind)
    }

    #[track_caller]
    pub fn assert_failed(&self, kind: FailureKind, words: &str) {
        let failure = self.outcome.failure.as_ref().expect("the run succeeded");
        assert!(failure.kind == kind && failure.message.contains(words), "{failure:?}");
    }

    pub fn log(&self, wanted: Stream) -> String {
        let chunks = self.messages.iter().filter_map(|message| match message {
            Message::Log { stream, chunk } if *stream == wanted => Some(chunk.as_str()),
            _ => None,
        });
        chunks.collect()
    }

    /// The sums of input, cache reads, cache writes and output.
    pub fn tokens(&self) -> [i64; 4] {
        self.messages.iter().fold([0; 4], |[input, read, written, output], message| match message {
            Message::Usage(Usage { input_tokens, cache_read_tokens, cache_write_tokens, output_tokens, .. }) => {
                [input + input_tokens, read + cache_read_tokens, written + cache_write_tokens, output + output_tokens]
            }
            _ => [input, read, written, output],
        })
    }
}
