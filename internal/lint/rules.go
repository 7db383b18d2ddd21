package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// What each provider refuses or ignores. Where it publishes no rule, the source is a report that quotes its error.

func report(repository string, number int) Citation {
	return Citation{fmt.Sprintf("a report in %s", repository), fmt.Sprintf("https://github.com/%s/issues/%d", repository, number)}
}

var (
	openAITop        = report("langchain-ai/langchainjs", 9804)
	openAIBare       = report("bnb-chain/bnbchain-mcp", 68)
	openAIPatterns   = report("tombii/better-ccflare", 357)
	openAIStrict     = Citation{"a profile of OpenAI's guide", "https://jsonschemaprofiles.unitvectorylabs.com/schemas/openai"}
	openAIByPydantic = Citation{"Pydantic AI's rules for OpenAI", "https://github.com/pydantic/pydantic-ai/blob/main/pydantic_ai_slim/pydantic_ai/profiles/openai.py"}
	anthropicTop     = report("dearlordylord/huly-mcp", 66)
	anthropicKeys    = report("n8n-io/n8n", 30590)
	anthropicDraft   = report("anthropics/claude-code", 63673)
	anthropicStrict  = Citation{"Anthropic's schema rules", "https://platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules"}
	geminiTypes      = Citation{"Google's SDK for Gemini", "https://github.com/googleapis/python-genai/blob/main/google/genai/types.py"}
	geminiRequired   = report("Kilo-Org/kilocode", 11955)
	groqPatterns     = report("CodeWithCJ/SparkyFitness", 1649)
	groqDraft        = report("colinhacks/zod", 5034)
	groqRequired     = report("usestrix/strix", 1204)
	llamaGrammars    = Citation{"llama.cpp's guide to grammars", "https://github.com/ggml-org/llama.cpp/blob/master/grammars/README.md"}
	llamaLookaround  = report("codefuturist/email-mcp", 72)
	llamaShorthands  = report("rowboatlabs/rowboat", 741)
	ollamaTypes      = Citation{"Ollama's types for tools", "https://github.com/ollama/ollama/blob/main/api/types.go"}
)

func openAIRules(m *marker) {
	m.from(openAITop).refusesOtherRoots("anyOf oneOf allOf enum not")
	m.from(openAIBare).refusesBareArrays()
	m.refuses(m.isRoot() && m.is("object") && !m.has("properties"), "properties", "parameters without properties", `Add "properties": {}, even if it takes no arguments.`)
	m.from(openAIPatterns).refusesLookaround()
}

const (
	strictLevels     = 10
	strictProperties = 5000
	strictChoices    = 1000
	knownFormats     = "date-time time date duration email hostname ipv4 ipv6 uuid"
)

// strictForm passes a tool that is not yet strict on what the option itself would mend.
func strictForm(m *marker) {
	m.refuses(m.isMap(), "additionalProperties", "a map with free keys", useList)
	m.refuses(m.Strict && m.isObject() && !m.has("additionalProperties"), "additionalProperties", "an object that is not closed", `Add "additionalProperties": false.`)
}

func openAIStrictRules(m *marker) {
	strictForm(m.from(openAIStrict))
	m.refuses(m.Strict && m.isOptional, "required", "a property that is not required", "Add it to required, and let it be null.")
	m.each(Refused, among("allOf not if then else dependentRequired dependentSchemas"))
	m.refuses(m.level == strictLevels && m.has("properties"), "properties", fmt.Sprintf("more than %d levels of nesting", strictLevels), "Flatten the types.")
	if m.property != "" {
		m.properties++
		m.refuses(m.properties == strictProperties+1, "properties", fmt.Sprintf("more than %d properties in one tool", strictProperties), "Split the tool.")
	}
	before := m.choices
	m.choices += int(m.get("enum").Get("#").Int())
	m.refuses(before <= strictChoices && m.choices > strictChoices, "enum", fmt.Sprintf("more than %d enum values in one tool", strictChoices), "Take a string, and check it in the tool.")

	m.from(openAIByPydantic).each(Refused, among("oneOf uniqueItems contains minProperties maxProperties unevaluatedProperties unevaluatedItems"))
	m.refuses(m.Strict && m.isUntyped(), "type", "a value of any type", giveType)
	m.refuses(m.has("prefixItems"), "prefixItems", "a tuple", useObject)
	m.refuses(m.has("format") && !among(knownFormats)(m.get("format").Str), "format", "the format "+m.get("format").Str, useWords)
	m.refuses(m.Strict && m.has("$ref") && len(m.members) > 1, "$ref", "other keywords beside $ref", "Put the reference alone into an anyOf.")
}

var anthropicKey = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)

func anthropicRules(m *marker) {
	m.from(anthropicTop).refusesOtherRoots("anyOf oneOf allOf")
	m.from(anthropicKeys).refuses(m.isParameter() && !anthropicKey.MatchString(m.property), "properties", "this name for a parameter", "Use up to 64 of a-z, A-Z, 0-9, _, . and -.")
	m.from(anthropicDraft).refusesInvalidSchemas()
}

func anthropicStrictRules(m *marker) {
	strictForm(m.from(anthropicStrict))
	m.each(Refused, among("oneOf not minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength maxItems uniqueItems contains"))
	m.refuses(m.get("minItems").Num > 1, "minItems", "minItems above 1", useWords)
	m.refuses(m.has("anyOf") && (m.has("type") || m.has("properties")), "anyOf", "anyOf beside type or properties", "Move those into each alternative.")
	m.refuses(m.has("format") && !among(knownFormats+" uri")(m.get("format").Str), "format", "the format "+m.get("format").Str, useWords)
	m.refuses(m.enumHas(gjson.Result.IsObject) || m.enumHas(gjson.Result.IsArray), "enum", "an enum of objects or lists", "Use strings or numbers.")
	m.refuses(m.recurs(m.node), "$ref", "a type that contains itself", "Give it a fixed depth, or use ids in place of nesting.")
	m.refusesLookaround()
	m.refuses(m.patternHas(among(`\b \B \1 \2 \3 \4 \5 \6 \7 \8 \9`)), "pattern", "a pattern with a word boundary or a backreference", useWords)
}

func geminiBasics(m *marker) {
	m.from(geminiTypes).refusesOtherRoots("")
	m.refuses(m.isRoot() && strings.IndexAny(m.Name, "-0123456789") == 0, "name", "a name that starts with a digit or a dash", "Start it with a letter.")
}

// geminiRules take the keywords from what the SDK says of an answer's JSON Schema, as it has no list for a tool's.
func geminiRules(m *marker) {
	geminiBasics(m)
	m.each(Ignored, outside("$id $defs definitions $ref $anchor type format title description enum items prefixItems "+
		"minItems maxItems minimum maximum anyOf oneOf properties additionalProperties required propertyOrdering"))
	m.ignores(m.isRoot() && m.Strict, "strict", "strict, for which its tools have no field", "Loupe checks each call all the same.")
	m.refuses(m.property != "" && !m.isOptional && m.recurs(m.node), "$ref", "a required property of a type that contains itself", "Make the property optional.")
}

var geminiParameter = regexp.MustCompile(`^[a-zA-Z_]\w{0,63}$`)

// geminiCompatibleRules go by Gemini's own schema format, since its OpenAI-compatible endpoint does not document how much more it takes.
func geminiCompatibleRules(m *marker) {
	m.from(geminiRequired).refusesUndefinedRequired()
	geminiBasics(m)
	m.refusesBareArrays()
	m.refuses(m.isParameter() && !geminiParameter.MatchString(m.property), "properties", "this name for a parameter", "Use up to 64 of a-z, A-Z, 0-9 and _, with no digit first.")
	m.refuses(m.isMap(), "additionalProperties", "a map with free keys", useList)
	m.refuses(m.has("additionalProperties") && !m.isMap(), "additionalProperties", "", "Leave the keyword out, and strict off.")
	m.refuses(m.isUntyped(), "type", "a value of any type", giveType)
	m.refuses(m.get("type").IsArray(), "type", "a list of types", "Use anyOf.")
	m.refuses(m.enumHas(func(value gjson.Result) bool { return value.Type != gjson.String }), "enum", "an enum of anything but strings", "Use strings, or list the values in the description.")
	// The first five are said of the reference or the map.
	m.each(Refused, outside("$defs definitions additionalProperties propertyNames patternProperties type anyOf default description enum example format items "+
		"maxItems maxLength maxProperties maximum minItems minLength minProperties minimum nullable pattern properties propertyOrdering required title"))
}

func groqRules(m *marker) {
	m.from(groqPatterns).refusesLookaround()
	m.refuses(m.patternHas(among(`\1 \2 \3 \4 \5 \6 \7 \8 \9`)), "pattern", "a pattern with a backreference", useWords)
	m.from(groqDraft).refusesInvalidSchemas()
	if !m.has("properties") {
		m.from(groqRequired).refusesUndefinedRequired()
	}
}

var shorthandClass = regexp.MustCompile(`^(\[(\\.|[^\\])*?)?\\[dDwWsSbB]`)

func llamaRules(m *marker) {
	m.from(llamaLookaround).refusesLookaround()
	m.from(llamaShorthands).refuses(m.patternHas(shorthandClass.MatchString), "pattern", `a pattern with a shorthand such as \d, \w or \s`, "Write the class out, as in [0-9].")
	pattern := m.get("pattern").Str
	m.from(llamaGrammars).refuses(pattern != "" && (pattern[0] != '^' || !strings.HasSuffix(pattern, "$")), "pattern", "a pattern that is not anchored", "Start it with ^ and end it with $.")
	m.each(Ignored, among("uniqueItems contains minContains not if then else dependentSchemas patternProperties prefixItems"))
	m.ignores(among("uri email")(m.get("format").Str), "format", "the format "+m.get("format").Str, alsoWords)
	if m.is("number") {
		m.each(Ignored, among("minimum maximum exclusiveMinimum exclusiveMaximum"))
	}
}

// ollamaRules follow the structs into which it decodes a tool. Those keep items and $defs whole, and drop what they have no field for.
func ollamaRules(m *marker) {
	m.from(ollamaTypes)
	switch {
	case m.isRoot():
		m.each(Ignored, outside("type $defs items required properties"))
		m.ignores(m.Strict, "strict", "strict, for which its tools have no field", "Loupe checks each call all the same.")
		m.refuses(m.get("type").IsArray(), "type", "a list of types at the top of the parameters", `Use "object".`)
	case m.isReachedBy("properties anyOf"):
		m.each(Ignored, outside("anyOf type items description enum properties required"))
	default:
		return
	}
	m.refuses(m.get("required").IsBool(), "required", "required as true or false", "List the names in the enclosing object's required.")
	m.refuses(slices.ContainsFunc(m.get("properties").Get("@values").Array(), gjson.Result.IsBool), "properties", "a property whose schema is true or false", giveType)
}
