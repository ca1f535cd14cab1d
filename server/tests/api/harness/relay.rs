//! A stretch of network that a test owns, and can break.

use std::{path::PathBuf, sync::Arc};

use parking_lot::Mutex;
use tokio::{
    io::{self, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    net::{TcpListener, TcpStream, UnixStream},
    sync::watch,
};

#[derive(Clone, Copy, PartialEq)]
enum Line {
    Open,
    /// Connections end at once, as when a program has gone.
    Cut,
    /// Connections stay open and carry nothing, as when a cable is pulled.
    Silent,
}

#[derive(Clone)]
pub enum Target {
    Port(u16),
    Socket(PathBuf),
}

pub struct Relay {
    pub port: u16,
    line: watch::Sender<Line>,
    doomed: Arc<Mutex<Option<String>>>,
}

impl Relay {
    pub async fn to(target: Target) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (port, (line, state)) = (listener.local_addr().unwrap().port(), watch::channel(Line::Open));
        let relay = Self { port, line, doomed: Arc::default() };
        let doomed = relay.doomed.clone();
        tokio::spawn(async move {
            while let Ok((near, _)) = listener.accept().await {
                tokio::spawn(serve(near, target.clone(), state.clone(), doomed.clone()));
            }
        });
        relay
    }

    pub fn cut(&self) {
        self.line.send_replace(Line::Cut);
    }

    pub fn silence(&self) {
        self.line.send_replace(Line::Silent);
    }

    /// New connections work again. Those that were silenced stay so.
    pub fn restore(&self) {
        self.line.send_replace(Line::Open);
    }

    /// The next PostgreSQL transaction that sends `marker` is committed, and its client never hears of that.
    pub fn lose_answer_to_commit_of(&self, marker: &str) {
        *self.doomed.lock() = Some(marker.to_owned());
    }
}

async fn serve(
    mut near: TcpStream,
    target: Target,
    mut line: watch::Receiver<Line>,
    doomed: Arc<Mutex<Option<String>>>,
) -> io::Result<()> {
    near.set_nodelay(true)?;
    let mut far: Box<dyn Wire> = match target {
        Target::Port(port) => {
            let far = TcpStream::connect(("127.0.0.1", port)).await?;
            far.set_nodelay(true).map(|()| Box::new(far))?
        }
        Target::Socket(path) => Box::new(UnixStream::connect(path).await?),
    };
    let is_silenced = tokio::select! {
        biased;
        broken = line.wait_for(|line| *line != Line::Open) => broken.is_ok_and(|line| *line == Line::Silent),
        carried = carry(&mut near, &mut far, &doomed) => return carried,
    };
    while is_silenced && line.changed().await.is_ok() {}
    Ok(())
}

trait Wire: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Wire for T {}

async fn carry(near: &mut TcpStream, far: &mut Box<dyn Wire>, doomed: &Mutex<Option<String>>) -> io::Result<()> {
    let (mut asked, mut answered, mut is_doomed) = (vec![0; 1 << 16], vec![0; 1 << 16], false);
    loop {
        tokio::select! {
            length = near.read(&mut asked) => {
                let length @ 1.. = length? else { return Ok(()) };
                let has = |part: &str| String::from_utf8_lossy(&asked[..length]).contains(part);
                is_doomed |= doomed.lock().take_if(|marker| has(marker.as_str())).is_some();
                far.write_all(&asked[..length]).await?;
                if is_doomed && has("COMMIT") {
                    return far.read(&mut answered).await.map(drop);
                }
            }
            length = far.read(&mut answered) => {
                let length @ 1.. = length? else { return Ok(()) };
                near.write_all(&answered[..length]).await?;
            }
        }
    }
}
