// Package assettest stands in for Poly Haven and ambientCG in tests.
package assettest

import (
	"archive/zip"
	"bytes"
	"crypto/md5"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type obj = map[string]any

// A Server has the Poly Haven assets brick_wall, chair and dusk, and the ambientCG asset Rock001.
type Server struct {
	URL string
	// Answers holds, for each path, bytes, an [http.HandlerFunc], or a value to send as JSON.
	Answers map[string]any
}

// Start makes both services use a new server for the rest of the test.
func Start(t *testing.T) *Server {
	s := &Server{Answers: obj{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "godot-stagehand", r.UserAgent())
		answer, exact := s.Answers[r.URL.RequestURI()]
		if !exact {
			answer = s.Answers[r.URL.Path]
		}
		switch answer := answer.(type) {
		case nil:
			http.NotFound(w, r)
		case []byte:
			w.Write(answer)
		case http.HandlerFunc:
			answer(w, r)
		default:
			json.NewEncoder(w).Encode(answer)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	t.Setenv("STAGEHAND_POLYHAVEN_URL", s.URL)
	t.Setenv("STAGEHAND_AMBIENTCG_URL", s.URL+"/")
	s.stockPolyHaven()
	s.SetZip(Zip("Rock001_Color.png", string(Picture(16)), "Rock001.tres", "[gd_resource]", "Rock001.blend", ""))
	return s
}

// File serves a file, and returns its entry for a Poly Haven listing.
func (s *Server) File(name string, data []byte) map[string]any {
	s.Answers["/dl/"+name] = data
	return obj{"url": s.URL + "/dl/" + name, "size": len(data), "md5": fmt.Sprintf("%x", md5.Sum(data))}
}

// SetChair gives the model's glTF file these files to include.
func (s *Server) SetChair(include map[string]any) {
	model := s.File("chair_1k.gltf", []byte(triangle))
	model["include"] = include
	s.Answers["/files/chair"] = obj{"gltf": obj{"1k": obj{"gltf": model}}, "Diffuse": obj{"1k": obj{"png": s.File("loose.png", Picture(4))}}}
}

// SetZip makes this the archive of Rock001, which is reached through a redirect.
func (s *Server) SetZip(archive []byte) {
	s.Answers["/get"] = http.HandlerFunc(http.RedirectHandler(s.File("rock.zip", archive)["url"].(string), http.StatusFound).ServeHTTP)
	s.Answers["/api/v3/assets"] = obj{"totalResults": 7, "assets": []obj{{
		"id": "Rock001", "type": "material", "title": "Rock 001", "thumbnails": obj{"256-PNG": s.File("thumb.png", Picture(2))["url"]},
		"downloads": []obj{
			{"attributes": "8K-PNG", "extension": "zip", "url": s.URL + "/get?file=8", "size": 540 << 20},
			{"attributes": "1K-PNG", "extension": "zip", "url": s.URL + "/get?file=1", "size": len(archive)},
		},
	}}}
}

func (s *Server) stockPolyHaven() {
	thumbnail := s.File("thumb.png", Picture(2))["url"]
	wall := obj{"name": "Brick Wall", "type": 1, "tags": []string{"red"}, "download_count": 5, "authors": obj{"First Author": "All", "Second Author": "Scan"}, "thumbnail_url": thumbnail}
	s.Answers["/assets?type=textures"] = obj{"brick_wall": wall, "brick_floor": obj{"type": 1, "download_count": 9}, "sand": obj{"type": 1}}
	s.Answers["/info/brick_wall"], s.Answers["/info/chair"], s.Answers["/info/dusk"] = wall, obj{"name": "Chair", "type": 2}, obj{"name": "Dusk", "type": 0}
	s.Answers["/files/brick_wall"] = obj{
		"Diffuse": obj{"1k": obj{"png": s.File("diff_1k.png", Picture(8))}, "2k": obj{"png": s.File("diff_2k.png", Picture(512))}},
		"nor_gl":  obj{"1k": obj{"png": s.File("nor_gl_1k.png", Picture(8))}},
		"nor_dx":  obj{"1k": obj{"png": s.File("nor_dx_1k.png", Picture(8))}},
		"blend":   obj{"1k": obj{"blend": s.File("wall.blend", nil)}},
	}
	s.Answers["/files/dusk"] = obj{"hdri": obj{"1k": obj{"hdr": s.File("dusk_1k.hdr", []byte("#?RADIANCE"))}}, "tonemapped": s.File("dusk.jpg", nil), "backplates": nil}
	corners, _ := binary.Append(nil, binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0}) // These have a fixed size.
	s.SetChair(obj{"chair.bin": s.File("chair.bin", corners), "textures/wood.png": s.File("wood.png", Picture(32))})
}

const triangle = `{"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],"nodes":[{"name":"Seat","mesh":0}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0}]}],
"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],"textures":[{"source":0}],"images":[{"uri":"textures/wood.png"}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[1,1,0]}],
"bufferViews":[{"buffer":0,"byteLength":36}],"buffers":[{"uri":"chair.bin","byteLength":36}]}`

// Picture returns a square PNG file.
func Picture(side int) []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, side, side))) // Only an empty picture fails.
	return out.Bytes()
}

// Zip returns an archive of names, each followed by its content.
func Zip(pairs ...string) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(pairs); i += 2 {
		file, _ := w.Create(pairs[i]) // Writing to memory does not fail.
		strings.NewReader(pairs[i+1]).WriteTo(file)
	}
	w.Close()
	return out.Bytes()
}

// Project returns the folder of a new project with an empty scene.
func Project(t *testing.T) string {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "project.godot"), []byte("config_version=5\n[application]\nrun/main_scene=\"res://main.tscn\"\n"), 0o666))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "main.tscn"), []byte("[gd_scene format=3]\n[node name=\"Main\" type=\"Node\"]\n"), 0o666))
	return dir
}
