//! Speaks the protocol on stdin and stdout.

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::de::DeserializeOwned;

use super::tools;
use crate::engine::context::Engine;
use crate::engine::saved::SavedState;
use crate::error::{Error, Result};
use crate::{model, text};

/// Reads the project and the library as they are now.
pub type OpenEngine = Box<dyn Fn() -> Result<Engine> + Send + Sync>;

struct SkillServer {
    open: OpenEngine,
    /// One run of the server counts as one session of use.
    session: String,
}

/// Runs until the client closes stdin.
pub fn serve(open: OpenEngine) -> Result<()> {
    let server = SkillServer { open, session: format!("mcp-{}", fastrand::u128(..)) };
    let failed = |cause: &dyn std::fmt::Display| Error::new(format!("The MCP connection failed: {cause}"));
    model::block_on(async {
        match server.serve(rmcp::transport::stdio()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|cause| failed(&cause)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(failed(&cause)),
        }
    })
}

impl SkillServer {
    /// A tool's failure is a result, so that the model sees its cause.
    fn run<A: DeserializeOwned>(
        &self,
        arguments: Option<JsonObject>,
        tool: impl FnOnce(&Engine, &SavedState, A) -> Result<String>,
    ) -> CallToolResult {
        let arguments = serde_path_to_error::deserialize(arguments.unwrap_or_default());
        let arguments = arguments.map_err(|cause| Error::new(format!("The arguments cannot be used: {cause}")));
        let answer = arguments.and_then(|arguments| {
            let engine = (self.open)()?;
            // A file that cannot be read may be the one that switches a skill off.
            tool(&engine, &SavedState::read(&engine)?, arguments)
        });
        match answer {
            Ok(answer) => CallToolResult::success(vec![ContentBlock::text(answer)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(text::clip(&error.to_string(), 1_000))]),
        }
    }
}

impl ServerHandler for SkillServer {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("skillsift", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::definitions()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> std::result::Result<CallToolResponse, ErrorData> {
        let read = |engine: &_, state: &_, arguments| tools::read(engine, state, &self.session, arguments);
        match &*request.name {
            tools::SEARCH => Ok(self.run(request.arguments, tools::search).into()),
            tools::READ => Ok(self.run(request.arguments, read).into()),
            other => Err(ErrorData::invalid_params(format!("There is no tool {}", text::clip(other, 100)), None)),
        }
    }
}
