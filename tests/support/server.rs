//! A scripted OpenAI-compatible server on loopback, which records what it is asked.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

#[derive(Debug, Clone)]
pub struct Request {
    /// How many came before it.
    pub index: usize,
    /// The request line and the headers.
    pub head: String,
    pub body: Value,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.head.lines().filter_map(|line| line.split_once(':'));
        headers.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }

    /// The text of all its messages.
    pub fn text(&self) -> String {
        let messages = self.body["messages"].as_array().unwrap();
        messages.iter().map(|message| message["content"].as_str().unwrap()).collect::<Vec<_>>().join("\n")
    }
}

#[derive(Debug, Clone)]
pub enum Response {
    Http {
        status: u16,
        headers: String,
        body: String,
    },
    /// Keeps the connection open until the client gives up.
    Never,
    /// Writes this text in place of a proper response, and closes the connection.
    Raw(String),
}

impl Response {
    pub fn status(status: u16, body: impl ToString) -> Self {
        Self::Http { status, headers: String::new(), body: body.to_string() }
    }

    pub fn error(status: u16, message: &str) -> Self {
        Self::status(status, json!({ "error": { "message": message } }))
    }

    /// A completion with neither `id` nor `usage`.
    pub fn says(content: &str) -> Self {
        let message = json!({ "role": "assistant", "content": content });
        Self::status(200, json!({ "choices": [{ "message": message, "finish_reason": "stop" }] }))
    }

    pub fn chooses(names: &[&str]) -> Self {
        Self::says(&Self::answer(names))
    }

    /// The text of a well-formed answer.
    pub fn answer(names: &[&str]) -> String {
        let skills: Vec<Value> = names.iter().map(|name| json!({ "name": name, "why": "It fits" })).collect();
        json!({ "skills": skills }).to_string()
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        if let Self::Http { headers, .. } = &mut self {
            headers.push_str(&format!("{name}: {value}\r\n"));
        }
        self
    }
}

pub struct Server {
    /// The value for `--base-url`.
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// Each request has a thread of its own, so `respond` may block.
    pub fn new(respond: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        Self::start("http", |stream| stream, respond)
    }

    /// An HTTPS server, and its self-signed certificate in PEM form.
    pub fn over_tls(response: Response) -> (Self, String) {
        let identity = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = PrivateKeyDer::try_from(identity.signing_key.serialize_der()).unwrap();
        #[expect(deprecated, reason = "ring is the provider that the binary has")]
        let config = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config = Arc::new(config.with_single_cert(vec![identity.cert.der().clone()], key).unwrap());
        let encrypt = move |stream| StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream);
        (Self::start("https", encrypt, move |_| response.clone()), identity.cert.pem())
    }

    fn start<Stream: Read + Write + Send + 'static>(
        scheme: &str,
        wrap: impl Fn(TcpStream) -> Stream + Send + 'static,
        respond: impl Fn(&Request) -> Response + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("{scheme}://{}/v1", listener.local_addr().unwrap());
        let server = Self { url, requests: Arc::default() };
        let (requests, respond) = (server.requests.clone(), Arc::new(respond));
        thread::spawn(move || {
            for stream in listener.incoming().flatten().map(wrap) {
                let (requests, respond) = (requests.clone(), respond.clone());
                thread::spawn(move || exchange(stream, &requests, &*respond));
            }
        });
        server
    }

    /// Gives the responses in order, then repeats the last.
    pub fn scripted(responses: impl Into<Vec<Response>>) -> Self {
        let responses = responses.into();
        Self::new(move |request| responses[request.index.min(responses.len() - 1)].clone())
    }

    pub fn choosing(names: &[&str]) -> Self {
        Self::scripted([Response::chooses(names)])
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn exchange(
    stream: impl Read + Write,
    requests: &Mutex<Vec<Request>>,
    respond: &dyn Fn(&Request) -> Response,
) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    let mut request = Request { index: 0, head: String::new(), body: Value::Null };
    while !request.head.ends_with("\r\n\r\n") {
        if reader.read_line(&mut request.head)? == 0 {
            return Ok(());
        }
    }
    let mut body = vec![0; request.header("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body)?;
    request.body = serde_json::from_slice(&body).unwrap_or_default();
    {
        let mut requests = requests.lock().unwrap();
        request.index = requests.len();
        requests.push(request.clone());
    }
    match respond(&request) {
        Response::Never => io::copy(&mut reader, &mut io::sink()).map(drop),
        Response::Raw(text) => reader.get_mut().write_all(text.as_bytes()),
        Response::Http { status, headers, body } => {
            let framing = format!("Content-Type: application/json\r\nContent-Length: {}\r\n", body.len());
            let response = format!("HTTP/1.1 {status} Scripted\r\n{framing}Connection: close\r\n{headers}\r\n{body}");
            reader.get_mut().write_all(response.as_bytes())
        }
    }
}
