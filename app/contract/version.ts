import { version } from '../../package.json';

export const VERSION: string = version;

/** Raised whenever a CLI and a host of different releases could misunderstand each other. */
export const API_VERSION = 2;
