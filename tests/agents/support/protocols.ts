/** What the model answers: text, a tool call, or an error status with `text` as its message. */
export interface Reply {
  text?: string;
  /** Codex addresses an MCP tool by a namespace and a name. */
  toolCall?: { name: string; arguments: object; namespace?: string };
  status?: number;
  /** How full the Responses protocol says the context is. */
  totalTokens?: number;
}

/** One provider's wire format. */
export interface Protocol {
  /** The parts of a request that hold system text, besides messages with a system role. */
  system(body: any): unknown;
  plain(reply: Reply, id: string): object;
  streamed(reply: Reply, id: string): string;
}

const USAGE = { input_tokens: 1, output_tokens: 1 };

function namedEvents(events: { type: string; [field: string]: unknown }[]): string {
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

function anthropicMessage({ text = "", toolCall }: Reply, id: string) {
  const block = toolCall
    ? { type: "tool_use", id: `toolu_${id}`, name: toolCall.name, input: toolCall.arguments }
    : { type: "text", text };
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", usage: USAGE };
  return { ...message, content: [block], stop_reason: toolCall ? "tool_use" : "end_turn" };
}

const anthropicMessages: Protocol = {
  system: (body) => body.system,
  plain: anthropicMessage,
  streamed(reply, id) {
    const { content, stop_reason, ...message } = anthropicMessage(reply, id);
    const [emptied, delta] = reply.toolCall
      ? [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(reply.toolCall.arguments) }]
      : [{ text: "" }, { type: "text_delta", text: reply.text ?? "" }];
    return namedEvents([
      { type: "message_start", message: { ...message, content: [] } },
      { type: "content_block_start", index: 0, content_block: { ...content[0], ...emptied } },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage: USAGE },
      { type: "message_stop" },
    ]);
  },
};

function openAiResponse({ text = "", toolCall, totalTokens = 2 }: Reply, id: string) {
  const item = toolCall
    ? { type: "function_call", call_id: `call_${id}`, ...toolCall, arguments: JSON.stringify(toolCall.arguments) }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text }] };
  return { id: `resp_${id}`, status: "completed", output: [item], usage: { ...USAGE, total_tokens: totalTokens } };
}

const openAiResponses: Protocol = {
  system: (body) => body.instructions,
  plain: openAiResponse,
  streamed(reply, id) {
    const response = openAiResponse(reply, id);
    return namedEvents([
      { type: "response.created", response: { id: response.id } },
      { type: "response.output_item.done", output_index: 0, item: response.output[0] },
      { type: "response.completed", response },
    ]);
  },
};

/** The answer is under `message` in a whole completion, and under `delta` in a chunk. */
function chatCompletion({ text, toolCall }: Reply, id: string, field: "message" | "delta") {
  const call = toolCall && { name: toolCall.name, arguments: JSON.stringify(toolCall.arguments) };
  const tool_calls = call && [{ index: 0, id: `call_${id}`, type: "function", function: call }];
  const answer = { role: "assistant", content: text, tool_calls };
  return { id: `chat_${id}`, choices: [{ index: 0, [field]: answer, finish_reason: call ? "tool_calls" : "stop" }] };
}

const chatCompletions: Protocol = {
  system: () => undefined,
  plain: (reply, id) => chatCompletion(reply, id, "message"),
  streamed: (reply, id) => `data: ${JSON.stringify(chatCompletion(reply, id, "delta"))}\n\ndata: [DONE]\n\n`,
};

export const PROTOCOL_BY_PATH: Record<string, Protocol> = {
  "/v1/messages": anthropicMessages,
  "/v1/responses": openAiResponses,
  "/v1/chat/completions": chatCompletions,
};
