package learn

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
)

// A schema is the part of JSON Schema that we heed. The probe also puts a validator's complaint in this form.
type schema struct {
	Type, Format string
	Enum         []json.RawMessage
	Const        json.RawMessage

	Minimum, ExclusiveMinimum, MinLength, MinItems *float64
	Maximum, ExclusiveMaximum, MaxLength, MaxItems *float64

	Properties           map[string]*schema
	Required             []string
	AdditionalProperties json.RawMessage
	// Refused are members that an object may not have.
	Refused     []string
	Items       *schema
	PrefixItems []*schema

	AnyOf, OneOf, AllOf []*schema
	Ref                 string             `json:"$ref"`
	Defs                map[string]*schema `json:"$defs"`
}

// Validators' names for types and formats, where they are not ours.
var (
	typeNames   = map[string]string{"integer": "number", "int": "number", "float": "number", "record": "object", "tuple": "array", "undefined": absent, "never": absent}
	formatNames = map[string]string{"uri": "url", "date-time": "datetime", "guid": "uuid", "uuid4": "uuid", "ip": "ipv4"}
)

// applySchema adds what a validator wants. The first wish for a type or a constant stands, since the
// branches of a union each have their own. open are the definitions that are being applied already.
func (l *Learner) applySchema(s *shape, want, root *schema, open []string) {
	if s == nil || want == nil || l.room <= 0 {
		return
	}
	// Definitions that name each other could cost much work and make no shape.
	l.room--
	if want.Ref != "" && slices.Contains(open, want.Ref) {
		s.endless = true
	} else if want.Ref != "" && len(open) < maxDepth {
		l.applySchema(s, root.Defs[path.Base(want.Ref)], root, append(slices.Clip(open), want.Ref))
	}
	if branches := slices.Concat(want.AnyOf, want.OneOf, want.AllOf); len(branches) > 0 {
		l.applySchema(s, branches[0], root, open)
		s.nullable = slices.ContainsFunc(branches, func(b *schema) bool { return b != nil && b.Type == "null" })
	}
	s.restrict(want)
	for _, name := range slices.Sorted(maps.Keys(want.Properties)) {
		member := l.below(s, name)
		if member == nil {
			continue
		}
		l.applySchema(member, want.Properties[name], root, open)
		if slices.Contains(want.Required, name) {
			member.use("need")
			member.notNull = !member.nullable
		}
	}
	for _, name := range want.Refused {
		member := l.below(s, name)
		if member != nil {
			member.refused = member.wanted == "" && !member.uses["need"]
		}
	}
	if items := cmp.Or(append(want.PrefixItems, want.Items)...); items != nil {
		l.applySchema(l.below(s, item), items, root, open)
	}
	var others schema
	err := json.Unmarshal(want.AdditionalProperties, &others)
	if err == nil && len(want.Properties) == 0 {
		for _, name := range fillers {
			l.applySchema(l.below(s, name), &others, root, open)
		}
	}
	if string(want.AdditionalProperties) == "false" {
		for name, member := range s.members {
			member.refused = want.Properties[name] == nil
		}
		s.closed = true
	}
}

func (s *shape) restrict(want *schema) {
	kind := cmp.Or(typeNames[want.Type], want.Type)
	if slices.Contains([]string{"string", "number", "boolean", "object", "array", "null", absent}, kind) {
		s.wanted = cmp.Or(s.wanted, kind)
	}
	if want.Format != "" && len(want.Format) < maxName {
		s.format = cmp.Or(formatNames[want.Format], want.Format)
	}
	if s.enum == nil {
		for _, value := range append(want.Enum, want.Const) {
			if isConstant(string(value)) && len(s.enum) < maxConstants {
				s.enum = append(s.enum, string(value))
			}
		}
	}
	s.least = cmp.Or(want.Minimum, want.ExclusiveMinimum, want.MinLength, want.MinItems, s.least)
	s.most = cmp.Or(want.Maximum, want.ExclusiveMaximum, want.MaxLength, want.MaxItems, s.most)
}
