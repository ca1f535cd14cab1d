//! JSON-RPC with a command, one message to a line and one request at a time.

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{Input, JsonLines, Streams};
use crate::{
    Message, Output,
    jsonrpc::{self, Incoming, METHOD_NOT_FOUND, Refusal},
};

/// Takes what the command sends of its own accord.
pub(crate) trait Listener {
    fn notified(&mut self, method: &str, params: Value) -> Vec<Message>;

    /// `None` refuses the request.
    fn asked(&mut self, _method: &str, _params: Value) -> Option<Value> {
        None
    }
}

impl Listener for () {
    fn notified(&mut self, _method: &str, _params: Value) -> Vec<Message> {
        Vec::new()
    }
}

pub(crate) enum RpcError {
    /// The command's output ended.
    Closed,
    Refused(Refusal),
    Unreadable(serde_json::Error),
}

pub(crate) struct Rpc<'a, L> {
    pub listener: L,
    stdin: Input,
    lines: JsonLines<'a>,
    output: &'a Output,
    requests: u64,
}

impl<'a, L: Listener> Rpc<'a, L> {
    pub fn new(Streams { stdin, stdout }: Streams, output: &'a Output, listener: L) -> Self {
        Self { listener, stdin, lines: JsonLines::new(stdout, output), output, requests: 0 }
    }

    pub async fn call<R: DeserializeOwned>(&mut self, method: &str, params: impl Serialize) -> Result<R, RpcError> {
        self.requests += 1;
        let params = serde_json::to_value(params).map_err(RpcError::Unreadable)?;
        self.send(json!({ "id": self.requests, "method": method, "params": params })).await;
        loop {
            if let Some(Incoming { id: Some(id), result, error, .. }) = self.receive().await?
                && id == self.requests
            {
                error.map_or(Ok(()), |refusal| Err(RpcError::Refused(refusal)))?;
                // Some servers answer `null` where the protocol has an object with no required field.
                let result = if result.is_null() { json!({}) } else { result };
                return R::deserialize(result).map_err(RpcError::Unreadable);
            }
        }
    }

    pub async fn notify(&mut self, method: &str) {
        self.send(json!({ "method": method })).await;
    }

    pub async fn listen_until(&mut self, is_over: impl Fn(&L) -> bool) -> Result<(), RpcError> {
        while !is_over(&self.listener) {
            self.receive().await?;
        }
        Ok(())
    }

    /// Closes the command's stdin.
    pub async fn finish(self) -> L {
        self.lines.finish().await;
        self.listener
    }

    /// Handles one message, and returns it if it is a response.
    async fn receive(&mut self) -> Result<Option<Incoming>, RpcError> {
        let mut incoming: Incoming = self.lines.next().await.ok_or(RpcError::Closed)?;
        let Some(method) = incoming.method.take() else { return Ok(Some(incoming)) };
        let Some(id) = incoming.id else {
            self.output.send_all(self.listener.notified(&method, incoming.params)).await;
            return Ok(None);
        };
        let response = match self.listener.asked(&method, incoming.params) {
            Some(result) => json!({ "id": id, "result": result }),
            None => json!({ "id": id, "error": { "code": METHOD_NOT_FOUND, "message": "Nobody is here to answer." } }),
        };
        self.send(response).await;
        Ok(None)
    }

    async fn send(&mut self, message: Value) {
        self.stdin.write(&jsonrpc::line(message)).await;
    }
}
