/** What a model is asked to write. It learned both from its training pairs. */
export interface Control {
  /** One of the model's styles. Without one it keeps the source's register. */
  style?: string;
  /** The word edit distance to aim for, from 0 to 1. Without one the model chooses. */
  change?: number;
}

/** Rows of a model's two control tables. 0 asks for nothing. */
export type ControlIds<Id = number> = { style: Id; change: Id };

export const CHANGE_LEVELS = 8;

export function controlIds({ style, change }: Control, styles: readonly string[]): ControlIds {
  return {
    style: style === undefined ? 0 : styles.indexOf(style) + 1,
    change:
      change === undefined ? 0 : Math.min(CHANGE_LEVELS, 1 + Math.floor(change * CHANGE_LEVELS)),
  };
}
