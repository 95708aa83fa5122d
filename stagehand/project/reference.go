package project

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/godot-stagehand/godot-stagehand/godotproc"
	"github.com/godot-stagehand/godot-stagehand/internal/classes"
	"github.com/godot-stagehand/godot-stagehand/internal/suggest"
)

// A Class is a page of the class reference. It has the members that the class
// adds to those of its ancestors. Docs are in Godot's BBCode.
type Class struct {
	Name string `json:"name"`
	// Inherits lists the ancestors, the parent first.
	Inherits []string `json:"inherits"`
	// Script is the file of a class that a script names.
	Script     string   `json:"script,omitempty"`
	Brief      string   `json:"brief,omitempty"`
	Doc        string   `json:"doc,omitempty"`
	Properties []Member `json:"properties,omitempty"`
	Methods    []Member `json:"methods,omitempty"`
	Signals    []Member `json:"signals,omitempty"`
	Constants  []Member `json:"constants,omitempty"`
}

// A Member is a property, a method, a signal or a constant.
type Member struct {
	Name string `json:"name"`
	// Type is also a method's result, and the enum that a constant is in.
	Type      string `json:"type,omitempty"`
	Arguments string `json:"arguments,omitempty"`
	Value     string `json:"value,omitempty"`
	Doc       string `json:"doc,omitempty"`
}

func reference(ctx context.Context) ([]classes.Page, *classes.List, error) {
	engine, err := godotproc.FindEngine(ctx, "")
	if err != nil {
		return nil, nil, err
	}
	list, err := classes.Load(ctx, engine)
	if err != nil {
		return nil, nil, err
	}
	pages, err := classes.LoadReference(ctx, engine)
	if err != nil {
		return nil, nil, err
	}
	return slices.Concat(pages.Classes, pages.Types), list, nil
}

func pageNames(pages []classes.Page) (names []string) {
	for _, page := range pages {
		names = append(names, page.Name)
	}
	return slices.Sorted(slices.Values(names))
}

// DescribeClass returns the engine's reference for a class, or for a type such as Vector2.
func DescribeClass(ctx context.Context, name string) (*Class, error) {
	pages, list, err := reference(ctx)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(pages, func(page classes.Page) bool { return page.Name == name })
	if i < 0 {
		return nil, ErrInvalid.errorf("there is no class %q%s", name, suggest.Suffix(name, pageNames(pages)))
	}
	page := pages[i]
	c := &Class{
		Name: name, Inherits: []string{}, Brief: page.Brief, Doc: page.Description, Properties: described(slices.Concat(page.Properties, page.Members), ""),
		Methods: described(page.Methods, ""), Signals: described(page.Signals, ""), Constants: described(page.Constants, ""),
	}
	for _, enum := range page.Enums {
		c.Constants = append(c.Constants, described(enum.Values, enum.Name)...)
	}
	if class := list.Classes[name]; class != nil {
		c.Inherits = append(c.Inherits, list.Lineage(class.Parent)...)
		for _, property := range class.Properties {
			if strings.HasPrefix(property.Name, "theme_override_") {
				c.Properties = append(c.Properties, Member{Name: property.Name, Type: cmp.Or(property.Of, property.Type)})
			}
		}
	}
	return c, nil
}

func described(members []classes.Member, enum string) (list []Member) {
	plain := strings.NewReplacer("enum::", "", "bitfield::", "", "typedarray::", "Array of ").Replace
	for _, m := range members {
		var arguments []string
		for _, a := range m.Arguments {
			arguments = append(arguments, strings.TrimSuffix(fmt.Sprintf("%s: %s = %s", a.Name, plain(a.Type), a.Default), " = "))
		}
		list = append(list, Member{m.Name, plain(cmp.Or(m.Type, m.Returns.Type, m.ReturnType, enum)), strings.Join(arguments, ", "), strings.Trim(string(m.Value), `"`), m.Description})
	}
	return list
}

// DescribeClass is the function of that name, and also knows the classes that the project's scripts name.
func (p *Project) DescribeClass(ctx context.Context, name string) (*Class, error) {
	s := p.survey()
	if err := s.askEngine(ctx); err != nil {
		return nil, err
	}
	sh := s.named(name)
	if len(sh.scripts) == 0 {
		return DescribeClass(ctx, name)
	}
	own := sh.scripts[0]
	c := &Class{Name: name, Script: own.file}
	for _, base := range sh.scripts[1:] {
		c.Inherits = append(c.Inherits, cmp.Or(base.ClassName, base.file))
	}
	c.Inherits = append(c.Inherits, s.classes.Lineage(sh.class)...)
	for _, v := range own.Vars {
		if v.Exported {
			c.Properties = append(c.Properties, Member{Name: v.Name, Type: v.Type})
		}
	}
	for _, method := range own.Funcs {
		c.Methods = append(c.Methods, Member{Name: method})
	}
	for _, signal := range own.Signals {
		c.Signals = append(c.Signals, Member{Name: signal})
	}
	return c, nil
}
