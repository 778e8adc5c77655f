// What the build puts into the scripts.
declare const RELEASE: string;
declare const FILES: Record<string, string>;
declare const LOCK_FILE: string;
