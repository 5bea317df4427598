#!/bin/sh
# Passes one of Codex's hook events, named in $1, to skillsift. `skillsift setup` writes this file.
binary=@BINARY@

if answer=$("$binary" serve --agent codex) && [ -n "$answer" ]; then
  printf '%s\n' "$answer"
  exit 0
fi

# Codex takes unread input for a failure.
cat >/dev/null
case $1 in
  SessionStart | SubagentStart) ;;
  *) exit 0 ;;
esac

# Codex's own list is switched off, so Codex is asked for it. It prints the list as a JSON string on one line.
list=$(codex debug prompt-input -c features.hooks=false -c skills.include_instructions=true \
  -c mcp_servers.skillsift.command=skillsift -c mcp_servers.skillsift.enabled=false 2>/dev/null |
  sed -n 's/^ *"text": \("<skills_instructions>.*"\),\{0,1\}$/\1/p' | head -n 1)
if [ -z "$list" ]; then
  echo "skillsift failed, and no skills are listed. Run 'skillsift doctor'." >&2
  exit 1
fi
printf '{"systemMessage":"%s","hookSpecificOutput":{"hookEventName":"%s","additionalContext":%s}}\n' \
  "skillsift is missing or failed, so Codex's own list of skills is used. Run 'skillsift doctor'." "$1" "$list"
