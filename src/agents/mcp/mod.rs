//! An MCP server, through which any client can search and read skills.

pub mod server;
mod tools;
