//! The bodies of HTTP requests and responses.

use std::convert::Infallible;
use std::future::ready;
use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use http::header::CONTENT_TYPE;
use http::{HeaderValue, StatusCode};
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, BodyStream, Full, StreamBody};
use hyper::body::{Frame, Incoming};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::inspect::{MAX_BYTES, PartialMessage, Received, Refusal};

/// The bytes of requests that one tenant may be sending at a time.
pub(super) const MAX_ARRIVING: usize = 4 * MAX_BYTES;
/// An oversize body is read up to here, so that its sender gets to see the refusal.
const MAX_DRAINED: usize = 4 * MAX_BYTES;
/// How long a request's body may pause.
const MAX_STALL: Duration = Duration::from_secs(30);

pub(super) type Response = http::Response<BoxBody<Bytes, Infallible>>;

/// Reads a request's message. Until that is whole, its bytes are taken from the tenant's `room`.
pub(super) async fn read(mut body: Incoming, room: &Semaphore) -> Result<Received, Box<Response>> {
    let (mut message, mut taken) = (PartialMessage::default(), room.try_acquire_many(0).ok());
    while message.length() <= MAX_DRAINED {
        let data = match tokio::time::timeout(MAX_STALL, body.frame()).await {
            Ok(None) => break,
            Ok(Some(Ok(frame))) => frame.into_data().unwrap_or_default(),
            Ok(Some(Err(_))) => Err(plain(StatusCode::BAD_REQUEST, "The body was cut short."))?,
            Err(_) => Err(plain(
                StatusCode::REQUEST_TIMEOUT,
                "The body stopped coming. Nothing ran.",
            ))?,
        };
        message.push(&data);
        let kept = if message.length() <= MAX_BYTES {
            data.len()
        } else {
            0
        };
        match (room.try_acquire_many(kept as u32), &mut taken) {
            (Ok(more), Some(taken)) => taken.merge(more),
            _ => Err(plain(
                StatusCode::TOO_MANY_REQUESTS,
                "This token is sending too many large requests at once. Nothing ran.",
            ))?,
        }
    }
    message.finish().map_err(|refusal| match refusal.too_large {
        true => refuse(StatusCode::PAYLOAD_TOO_LARGE, &refusal).into(),
        false => refuse(StatusCode::BAD_REQUEST, &refusal).into(),
    })
}

/// Keeps `held` until the response has been sent, or its client has gone.
pub(super) fn holding(response: Response, held: impl Send + Sync + 'static) -> Response {
    let hold = move |frame| {
        let _ = &held;
        frame
    };
    response.map(|body| body.map_frame(hold).boxed())
}

/// Ends a stream that has no end of its own.
pub(super) fn until(response: Response, end: CancellationToken) -> Response {
    response.map(|body| {
        BodyExt::boxed(StreamBody::new(
            BodyStream::new(body).take_until(end.cancelled_owned()),
        ))
    })
}

/// rmcp begins each stream with an event that has only an id. Older clients fail to parse that.
pub(super) fn without_empty_events(response: Response) -> Response {
    let has_message = |frame: &Result<Frame<Bytes>, Infallible>| {
        let Ok(frame) = frame.as_ref().map_err(|never| *never);
        let data = frame
            .data_ref()
            .and_then(|event| event.strip_prefix(b"data:"));
        ready(!data.is_some_and(|data| data.starts_with(b"\n") || data.starts_with(b" \n")))
    };
    response.map(|body| BodyExt::boxed(StreamBody::new(BodyStream::new(body).filter(has_message))))
}

pub(super) fn refuse(status: StatusCode, refusal: &Refusal) -> Response {
    respond(status, "application/json", refusal.to_json().to_string())
}

pub(super) fn plain(status: StatusCode, text: &str) -> Response {
    respond(status, "text/plain; charset=utf-8", format!("{text}\n"))
}

pub(super) fn respond(status: StatusCode, content_type: &'static str, body: String) -> Response {
    let mut response = Response::new(Full::new(Bytes::from(body)).boxed());
    *response.status_mut() = status;
    response
        .headers_mut()
        .insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}
