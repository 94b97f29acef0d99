//! The library's part in `scripts/bench interfaces`. Each line of stdin is a tool's name and its arguments, as a JSON
//! array. The answer is a line with the result's text and the time that the call took.

use std::error::Error;
use std::time::Instant;

use serde_json::{Value, json};
use tabrelay::{Relay, SessionOptions, Settings};
use tokio::io::{AsyncBufReadExt, BufReader, stdin};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let relay = Relay::start(&Settings::load()?)?;
    let session = relay.session(&SessionOptions::default());
    let mut lines = BufReader::new(stdin()).lines();
    while let Some(line) = lines.next_line().await? {
        let (tool, args): (String, Value) = serde_json::from_str(&line)?;
        let started = Instant::now();
        let result = session.call(&tool, args).await;
        let ms = started.elapsed().as_secs_f64() * 1e3;
        if result.is_error {
            return Err(result.text().into());
        }
        println!("{}", json!({"text": result.text(), "ms": ms}));
    }
    relay.shutdown().await;
    Ok(())
}
