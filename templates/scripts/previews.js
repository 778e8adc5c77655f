// The pages that gboh made when it was packed. They are there to read until its engine has started.

import { part, unpacked } from "./parts.js";

/** @type {Promise<Record<string, {title: string, html: string} | undefined>>} */
const pages = part("pages").then((packed) => unpacked(packed).json()).catch(() => ({}));

/** @param {string} address */
export const preview = async (address) => (await pages)[address];
