import { randomUUID } from "node:crypto";
import { isContextOverflow, isRetryableAssistantError } from "@earendil-works/pi-ai";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { ModelCall } from "./protocol.ts";

/** Runs the call that the server asks for through Pi, which holds the keys. */
export async function callModel(
  pi: ExtensionAPI,
  ctx: ExtensionContext,
  { system, user, maxTokens }: ModelCall,
  signal: AbortSignal,
): Promise<unknown> {
  const { model } = ctx;
  if (!model) throw new Error("Pi has no model");
  const messages = [{ role: "user" as const, content: user, timestamp: Date.now() }];
  // As in Pi's own one-off calls: some providers refuse a request without a session, and some charge for caching.
  const options = {
    maxTokens: maxTokens ?? undefined,
    signal,
    sessionId: randomUUID(),
    cacheRetention: "none" as const,
  };
  const stream = ctx.modelRegistry.streamSimple(model, { systemPrompt: system, messages }, options);
  const message = await stream.result();
  const { content, stopReason, errorMessage, usage, provider } = message;
  // Missing before Pi 1.8.
  if (!signal.aborted && usage.totalTokens > 0)
    pi.appendUsage?.({ kind: "skillsift", provider, model: model.id, usage });
  const said = errorMessage && (await withoutKey(ctx, provider, errorMessage));
  const kind = { isRetryable: isRetryableAssistantError(message), isOverflow: isContextOverflow(message) };
  return { content: content.filter((part) => part.type === "text"), stopReason, errorMessage: said, usage, ...kind };
}

/** Some servers repeat a refused key, and only Pi knows what it looks like. */
async function withoutKey(ctx: ExtensionContext, provider: string, text: string): Promise<string> {
  const key = await ctx.modelRegistry.getApiKeyForProvider(provider).catch(() => undefined);
  return key && key.length > 3 ? text.replaceAll(key, "[key]") : text;
}
