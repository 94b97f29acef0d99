// The window that holds the open questions.

import { follow } from "./dom.ts";
import { showQuestions } from "./questions.ts";

follow(({ questions }) => showQuestions(questions));
