//! The MCP methods: what the server says of itself, the list of tools, and a call.

use std::sync::{Arc, LazyLock};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::{ErrorData, ServerHandler};

use super::client::Client;
use super::exchange::{Context, is_sessionless, to_mcp};
use super::http_sessions::InUse;
use super::tenant::{self, Tenant};
use crate::session::ToolResult;
use crate::tools;

#[expect(
    clippy::expect_used,
    reason = "the definitions are part of the program"
)]
static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let parse = |entry| serde_json::from_value(entry).expect("each definition is an MCP tool");
    tools::listed().map(parse).collect()
});

/// Serves one connection: stdio, an HTTP session, or one sessionless HTTP request.
pub(super) struct Server {
    /// Who calls, unless the tenant knows better.
    pub(super) client: Arc<Client>,
    pub(super) tenant: Option<Arc<Tenant>>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("tabrelay", env!("CARGO_PKG_VERSION")))
            .with_instructions(tools::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut tools = TOOLS.clone();
        if self.tenant.is_some() && is_sessionless(&context) {
            tools.iter_mut().for_each(tenant::add_session_argument);
        }
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        // These futures are large, and rmcp moves its own several times.
        let Some(tenant) = &self.tenant else {
            return Box::pin(self.client.call(request, &context)).await;
        };
        let head = context.extensions.get::<http::request::Parts>();
        let in_use = head.and_then(|head| head.extensions.get::<InUse>());
        let ended = in_use
            .map(|in_use| in_use.ended.clone())
            .unwrap_or_default();
        if ended.is_cancelled() {
            return Ok(to_mcp(ToolResult::not_sent("Its session has ended.")).into());
        }
        tokio::select! {
            biased;
            () = ended.cancelled() => Ok(to_mcp(ToolResult::stopped()).into()),
            response = Box::pin(tenant.call(&self.client, request, &context)) => response,
        }
    }
}
