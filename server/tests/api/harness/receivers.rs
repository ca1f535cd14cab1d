//! Servers on loopback that take notifications.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use serde_json::Value;
use tokio::{
    io::{self, AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpSocket, TcpStream},
};

use super::eventually;

#[derive(Clone, Debug)]
pub struct Received {
    pub path: String,
    /// By their names in lower case.
    pub headers: HashMap<String, String>,
    pub body: String,
}

impl Received {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }
}

/// An HTTP server. While it is down it keeps its port and refuses connections.
pub struct Receiver {
    pub url: String,
    socket: Option<TcpSocket>,
    answer: Arc<Mutex<(String, Option<String>)>>,
    received: Arc<Mutex<Vec<Received>>>,
}

impl Receiver {
    pub fn down() -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
        let url = format!("http://{}", socket.local_addr().unwrap());
        Self {
            url,
            socket: Some(socket),
            answer: Arc::new(Mutex::new(("200 OK".into(), None))),
            received: Arc::default(),
        }
    }

    pub fn up() -> Self {
        let mut receiver = Self::down();
        receiver.come_up();
        receiver
    }

    pub fn come_up(&mut self) {
        let listener = self.socket.take().unwrap().listen(16).unwrap();
        let (answer, received) = (self.answer.clone(), self.received.clone());
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let mut stream = BufReader::new(stream);
                let Ok(request) = read_request(&mut stream).await else { continue };
                // Like many servers, it repeats the path in its page.
                let (head, body) = answer.lock().clone();
                let reply =
                    format!("HTTP/1.1 {head}\r\nconnection: close\r\n\r\n{}", body.as_ref().unwrap_or(&request.path));
                received.lock().push(request);
                stream.write_all(reply.as_bytes()).await.ok();
            }
        });
    }

    /// A status such as `200 OK`, and any header lines.
    pub fn answer(&self, head: &str) {
        *self.answer.lock() = (head.to_owned(), None);
    }

    pub fn answer_with(&self, head: &str, body: &str) {
        *self.answer.lock() = (head.to_owned(), Some(body.to_owned()));
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().clone()
    }

    pub async fn until_it_has(&self, count: usize) -> Vec<Received> {
        until_count(&self.received, count).await
    }
}

async fn until_count<T: Clone + std::fmt::Debug>(list: &Mutex<Vec<T>>, count: usize) -> Vec<T> {
    eventually(&format!("{count} messages"), async || {
        let list = list.lock().clone();
        if list.len() == count { Ok(list) } else { Err(list) }
    })
    .await
}

async fn read_line(stream: &mut BufReader<TcpStream>) -> io::Result<String> {
    let mut line = String::new();
    stream.read_line(&mut line).await?;
    line.strip_suffix("\r\n").map(str::to_owned).ok_or_else(|| io::Error::other("a line must end in CRLF"))
}

async fn read_request(stream: &mut BufReader<TcpStream>) -> io::Result<Received> {
    let path = read_line(stream).await?.split(' ').nth(1).unwrap().to_owned();
    let mut headers = HashMap::new();
    while let Some((name, value)) = read_line(stream).await?.split_once(": ") {
        headers.insert(name.to_lowercase(), value.to_owned());
    }
    let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
    stream.read_exact(&mut body).await?;
    Ok(Received { path, headers, body: String::from_utf8(body).unwrap() })
}

#[derive(Clone, Debug, Default)]
pub struct Mail {
    /// The lines that came before the message.
    pub commands: Vec<String>,
    pub message: String,
}

/// An SMTP server with no TLS, which accepts any sign-in and any mail.
pub struct MailServer {
    pub url: String,
    received: Arc<Mutex<Vec<Mail>>>,
}

impl MailServer {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let server = Self { url: format!("smtp://{}", listener.local_addr().unwrap()), received: Arc::default() };
        let received = server.received.clone();
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                talk_smtp(BufReader::new(stream), &received).await.ok();
            }
        });
        server
    }

    pub async fn until_it_has(&self, count: usize) -> Vec<Mail> {
        until_count(&self.received, count).await
    }
}

async fn talk_smtp(mut stream: BufReader<TcpStream>, received: &Mutex<Vec<Mail>>) -> io::Result<()> {
    let mut mail = Mail::default();
    stream.write_all(b"220 localhost\r\n").await?;
    loop {
        let command = read_line(&mut stream).await?;
        mail.commands.push(command.clone());
        let reply = match command.get(..4) {
            Some("EHLO") => "250-localhost\r\n250 AUTH PLAIN\r\n",
            Some("AUTH") => "235 Welcome\r\n",
            Some("MAIL" | "RCPT") => "250 OK\r\n",
            Some("QUIT") => return stream.write_all(b"221 Bye\r\n").await,
            Some("DATA") => {
                stream.write_all(b"354 Go on\r\n").await?;
                loop {
                    match read_line(&mut stream).await?.as_str() {
                        "." => break,
                        line => mail.message.extend([line.strip_prefix('.').unwrap_or(line), "\n"]),
                    }
                }
                received.lock().push(std::mem::take(&mut mail));
                "250 Queued\r\n"
            }
            _ => "500 Unknown command\r\n",
        };
        stream.write_all(reply.as_bytes()).await?;
    }
}
