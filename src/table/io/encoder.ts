import { createMultibyteEncoder } from "@exodus/bytes/multi-byte.js";
import { createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import { utf16fromString } from "@exodus/bytes/utf16.js";
import { createInputError, option } from "../../diagnostics/diagnostic.ts";

type Encoder = (text: string) => Uint8Array;

/** An encoder for any WHATWG encoding but UTF-8. */
export function createEncoder(encoding: string): Encoder {
  const encode = createLibraryEncoder(encoding);
  return (text) => {
    try {
      return encode(text);
    } catch (cause) {
      throw createInputError("UNENCODABLE_TEXT", {
        cause,
      })`An added cell or ${option("name")} has a character that ${encoding} cannot encode. Change it, or write another format.`;
    }
  };
}

function createLibraryEncoder(encoding: string): Encoder {
  if (encoding === "utf-16le") return (text) => utf16fromString(text, "uint8-le");
  if (encoding === "utf-16be") return (text) => utf16fromString(text, "uint8-be");
  return /^(big5|euc-|gb|iso-2022|shift)/.test(encoding)
    ? createMultibyteEncoder(encoding)
    : createSinglebyteEncoder(encoding);
}
