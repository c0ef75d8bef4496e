import type { CreatePart } from '../part.ts';

export const createPart: CreatePart = () => undefined;
