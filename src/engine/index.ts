export { Failure, type FailureCode } from "./errors.ts";
