// Which attributes runs can be filtered by.

/** Of `KEY=VALUE`, in characters. */
export const LONGEST_ATTRIBUTE = 256;

/** In a run's list of attributes, it says that any may be missing. A key alone says that some of its values are. */
export const ANY_ATTRIBUTE = "*";

/** A list that is spread over numbered keys is mostly a conversation, sent again with each call. */
export const isIndexedKey = (key: string): boolean => !/\.\d+\./.test(key);
