/** The parts of Pi Pocket's interface for drop-ins that this one uses. */
import type { ConversationId } from "@earendil-works/pi-durable";

export interface Host {
  dataDir: string;
  notice(level: "info" | "warning" | "error", message: string, conversationId?: ConversationId): void;
}

export interface Command {
  description: string;
  args?: string;
  /** Anyone who steers the session may run a `conversation` command, and only the owner a `global` one. */
  scope: "conversation" | "global";
  handler(
    args: string,
    context: { conversationId: ConversationId; cwd: string; signal: AbortSignal },
  ): Promise<{ type: "card"; output: string }>;
}

export interface Web {
  command(name: string, command: Command): void;
}
