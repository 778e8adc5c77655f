// What the build puts into the scripts.
declare const RELEASE: string;
declare const PARTS: Record<string, string>;
declare const EXTRAS: Record<string, string>;
declare const LOCK_FILE: string;
