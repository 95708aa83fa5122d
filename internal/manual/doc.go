// Package manual has the tests of the README and of docs/.
package manual
