/** `skillsift setup` writes this module beside the mod. */
export const installed: { binary: string; version: string };
