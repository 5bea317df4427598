/** The part of Claude Code's interface for mods that skillsift uses. */

export interface Host {
  session: { id(): Promise<string>; root(): Promise<string>; model(): Promise<string>; turns(): Promise<number> };
  process: {
    run(
      argv: string[],
      options: { stdin: string; timeoutMs: number },
    ): Promise<{ exitCode: number; stdout: string; stderr: string }>;
  };
  model: {
    complete(request: {
      model: string;
      system: string;
      prompt: string;
      maxTokens: number;
      timeoutMs: number;
    }): Promise<
      | { isAnswered: true; text: string }
      | { isAnswered: false; reason: "api-error"; status: number | null; error: string }
      | { isAnswered: false; reason: "empty-reply" | "aborted" }
    >;
  };
  tool: {
    list(): Promise<{ name: string }[]>;
    register(tool: { name: string; description: string; inputSchema: object; isDeferred: boolean }): Promise<unknown>;
  };
  command: {
    register(command: { name: string; description: string; argumentHint: string }): Promise<unknown>;
    list(): Promise<{ name: string; source: string }[]>;
  };
  clock: { after(ms: number, run: () => unknown): unknown };
  ui: { log(text: string): void; invalidate(event: "prompt.attachment"): void };
}

/** Each event's input and result. */
interface Events {
  "session.start": [object, unknown];
  "classic.SessionStart": [object, unknown];
  "prompt.submit": [{ text: string; command?: object; isMeta?: true; context?: string[] }, unknown];
  "prompt.attachment": [{ text: string }, { text: string | null }];
  "skill.prompt": [{ skill: string; text: string; path?: string }, { text: string }];
  "tool.call": [
    { query?: unknown; file_path?: string },
    { result?: object | string; isError?: true; context?: string[] },
  ];
  "tool.check": [{ input: { file_path?: string } }, { decision: string } & Record<string, unknown>];
  "command.run": [{ args: string }, { text: string; isTextDisplayOnly: boolean }];
}

type Hook<Name extends keyof Events> = (
  $: Host,
  event: Events[Name][0],
  next: ((event: Events[Name][0]) => Promise<Events[Name][1]>) & { signal: AbortSignal },
) => Promise<Events[Name][1]>;

export interface On {
  <Name extends keyof Events>(event: Name, hook: Hook<Name>): void;
  <Name extends keyof Events>(event: Name, matcher: object, hook: Hook<Name>): void;
}
