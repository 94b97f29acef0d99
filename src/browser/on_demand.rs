//! Keeping a relay's own browser: started when a call first needs it, and again once it has ended.

use std::pin::pin;
use std::time::Duration;

use tokio::time::timeout;

use super::launch::{Launched, launch};
use crate::config::Settings;
use crate::relay::LaunchRequests;

/// How long an exit waits for a browser that is still starting, to clear it away itself. After that
/// the browser's supervisor does.
const GRACE: Duration = Duration::from_secs(10);

/// Answers the requests until the relay ends, and then closes a `temp` browser.
pub(crate) async fn launch_on_demand(
    mut requests: LaunchRequests,
    settings: Settings,
    profile: String,
    headless: bool,
) {
    let mut browser: Option<Launched> = None;
    while let Some(mut reply) = requests.recv().await {
        // A throwaway browser whose host is only restarting must not be replaced. A named one is joined.
        if !browser.as_mut().is_some_and(Launched::is_live_temp) {
            let mut launching = pin!(launch(&settings, &profile, headless));
            let launched = tokio::select! {
                launched = &mut launching => launched,
                () = reply.closed() => {
                    browser = timeout(GRACE, launching).await.ok().and_then(Result::ok);
                    break;
                }
            };
            match launched {
                Ok(launched) => browser = Some(launched),
                Err(error) => {
                    let _ = reply.send(Err(format!("tabrelay {error}")));
                    continue;
                }
            }
        }
        if let Some(browser) = &browser {
            let _ = reply.send(Ok(browser.socket_dir().to_owned()));
        }
    }
    if let Some(browser) = browser {
        browser.close().await;
    }
}
