export * from './authority';
export * from './certificates';
export * from './inspect';
export * from './rotation';
