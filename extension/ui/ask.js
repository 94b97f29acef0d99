// The window that holds the open questions.

import { follow } from "./dom.js";
import { showQuestions } from "./questions.js";

follow(({ questions }) => showQuestions(questions));
